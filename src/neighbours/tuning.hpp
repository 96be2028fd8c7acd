// The tuned constants of the search for neighbours.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The blocks that find the points' bounds, which an H100 runs all at once.
inline constexpr std::size_t bounds_blocks = 512;

/// The candidates that a lane has in flight. Two lose 7% on 75 neighbours, and eight 5% on 10.
inline constexpr int candidates_at_once = 4;

/// Warps end at different times, and a block keeps its place until its last one has.
inline constexpr int search_lanes = 128;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
