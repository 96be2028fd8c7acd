// The tuned constants of the kernels on ragged tables.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

#ifndef KNOB_ITEMS
#define KNOB_ITEMS 16
#endif
#ifndef KNOB_LANES
#define KNOB_LANES 128
#endif
#ifndef KNOB_WARPS
#define KNOB_WARPS 16384
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The most that a lane folds of a list that does not fill a warp. It fixes the order of the
/// operations, and so the bits of sums.
inline constexpr int list_lane_entries = KNOB_ITEMS;

/// Warps end at different times, and a block keeps its place until its last one has.
inline constexpr int list_lanes = KNOB_LANES;

/// A warp takes more lists than fill its lanes once only if that leaves so many warps.
inline constexpr std::size_t spread_list_warps = KNOB_WARPS;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
