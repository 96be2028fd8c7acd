// The tuned constants that all tiles share. Here and in each family's own such file, ratios are
// from an H100 on arrays of 1 GiB unless they say otherwise.
//
// A block moves one tile: a persistent grid is slower than letting the hardware deal out the tiles.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// 160 lanes lose up to 0.8% of copy speed.
inline constexpr int move_lanes = 256;

/// A cache line. A warp's loads and stores start on one, so that none touches a line too many.
inline constexpr int line_bytes = 128;

/// Tiles end on a multiple of this in the target, so that no two blocks write to one sector.
inline constexpr int tile_edge_bytes = 32;

/// A tile gives up at most this much to end there. Giving up more loses up to 8% on an H200.
inline constexpr int tile_slack_bytes = 2048;

/// A lane gathers this many units for one store. More bytes a lane would put the lanes' reads of
/// shared memory in the same banks: 16 single bytes lose 6%.
inline constexpr int units_per_store = 4;

/// Their descriptions are the kernel's arguments. Room for only a few saves a launch 0.4
/// microseconds.
inline constexpr int columns_per_launch = 16;
inline constexpr int few_columns = 4;

/// Units that a lane has in flight where it copies them one by one. A gather of narrow ones has
/// twice as many, which gains 4%.
inline constexpr int units_per_lane = 4;

/// How far ahead a CPU prefetches a column: an estimate.
inline constexpr int cpu_lead_bytes = 2048;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
