// The tuned constants of segments' reductions.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// What a lane folds at a time. It fixes the order of the operations, and so the bits of sums.
inline constexpr int segment_items = 8;

/// Warps end at different times, and a block keeps its place until its last one has.
inline constexpr int segment_lanes = 128;

/// For plain sums. With 32 they lose up to 27%, and with 48 up to 40%.
inline constexpr int segment_registers = 40;

/// A warp lets segments for teams gather until it has so many. Where nine in ten are empty that
/// gains 10%. More of wide elements lose 6%, since their neighbours' lines have left the cache.
constexpr int gathered_segments(int element_bytes) { return element_bytes > 4 ? 8 : 16; }

/// What a lane has in flight for those sums. Half as much loses up to 18%, and prefetching the
/// elements loses as often as it gains.
inline constexpr int segment_lane_bytes = 64;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
