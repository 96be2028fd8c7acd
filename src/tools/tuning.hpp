// The tuned constants of the tools that the families share.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// What a block holds while it waits for its turn to write. Eight of these fill a multiprocessor. A
/// third less loses 7%, and a third more gains 1%.
inline constexpr int relay_tile_bytes = 24576;

// The next three fix the order of a scan's additions, so a change alters the bits of float sums.

/// The blocks of a scan, each of which takes a run of the numbers. Each also totals the runs
/// before its own, so many more lose on a few million numbers.
inline constexpr int scan_blocks = 2048;
inline constexpr int scan_lanes = 256;

/// A lane's part of a tile. It is odd, so that lanes that total so many use different banks. Seven
/// lose 10% on an H200.
inline constexpr int scanned_per_lane = 15;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
