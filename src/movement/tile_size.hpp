// Chooses the size of a tile for whole elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/tile/store.hpp>
#include <numeric>

#include "backend/per_processor.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What a lane gathers with one load.
inline int step_bytes_of(const unit_split& element) {
  return moves_by_words(element.unit_bytes(), element.units().value()) ? word_bytes
                                                                       : element.unit_bytes();
}

/// The tile for elements that a lane gathers `step_bytes` at a time, in a launch that writes
/// `all_bytes`. It is rounded up to end on both an element and a sector, since `tiling` would round
/// it down.
inline int gpu_tile_bytes_for(const tuning::tile_sizes& sizes, int element_bytes, int step_bytes,
                              std::size_t all_bytes) {
  if (all_bytes > tuning::one_wave_bytes && all_bytes <= tuning::cached_bytes) {
    return sizes.cached;
  }
  if (step_bytes == 1) {
    return sizes.bytes;
  }
  const int least = step_bytes == 2 ? sizes.halves : sizes.wide;
  return std::min(round_up(least, std::lcm(element_bytes, tuning::tile_edge_bytes)), sizes.cached);
}

inline int tile_bytes_for(const tuning::tile_sizes& sizes, int element_bytes, int step_bytes,
                          std::size_t all_bytes) {
  return per_processor<int>{gpu_tile_bytes_for(sizes, element_bytes, step_bytes, all_bytes),
                            sizes.cpu}
      .here();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
