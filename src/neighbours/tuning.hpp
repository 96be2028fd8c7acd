// The tuned constants of the search for neighbours.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

#ifndef KNOB_TESTS
#define KNOB_TESTS 4
#endif
#ifndef KNOB_SEARCH_LANES
#define KNOB_SEARCH_LANES 128
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The blocks that find the points' bounds, which an H100 runs all at once.
inline constexpr std::size_t bounds_blocks = 512;

/// The candidates that a lane has in flight.
inline constexpr int candidates_at_once = KNOB_TESTS;

/// Warps end at different times, and a block keeps its place until its last one has.
inline constexpr int search_lanes = KNOB_SEARCH_LANES;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
