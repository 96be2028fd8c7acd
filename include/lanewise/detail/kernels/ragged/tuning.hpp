// The tuned constants of the kernels on ragged tables.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

// The first two fix the order of the operations, and so the bits of sums.

/// The most that a lane folds of a list that does not fill a warp. With 16 a pair force loses 3%,
/// and with 32 up to 17% on lists of mixed lengths.
inline constexpr int list_lane_entries = 24;

/// The longest list for one lane, which uses little of each sector that it reads. Two lanes lose
/// 16% on lists of about 6, and one loses 26% on those of about 20.
inline constexpr int lone_lane_entries = 14;

/// A warp takes lists of about so many entries in all. Twice as many gain up to 14% on mixed
/// lengths, but leave much of an H100 idle with 32,000 lists of 75.
inline constexpr std::size_t list_warp_entries = 1024;

/// Warps end at different times, and a block keeps its place until its last one has.
inline constexpr int list_lanes = 128;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
