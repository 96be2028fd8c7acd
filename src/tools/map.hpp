// A kernel for any small job that reads one entry of a list, and writes something for it.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/tile/stage.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Neighbouring lanes take neighbouring entries, and each reads `Count` before it writes one.
template <int Count, class Read, class Write>
struct map_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {};

  std::size_t size;
  Read read;
  Write write;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    block.each_lane(lanes, [&](int lane) {
      const std::size_t first = std::size_t{block.index()} * lanes * Count + lane;
      std::decay_t<decltype(read[0])> values[Count];
      LANEWISE_UNROLL
      for (int i = 0; i < Count; ++i) {
        values[i] = read[lesser<std::size_t>(first + i * lanes, size - 1)];
      }
      LANEWISE_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (first + i * lanes < size) {
          write(first + i * lanes, values[i]);
        }
      }
    });
  }
};

template <int Count, class Read, class Write, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const map_kernel<Count, Read, Write>& kernel,
                                     const Block& block) {
  constexpr std::size_t tile_size = tuning::move_lanes * Count;
  const std::size_t end = lesser((block.index() + 1) * tile_size, kernel.size);
  for (std::size_t i = block.index() * tile_size; i < end; ++i) {
    kernel.write(i, kernel.read[i]);
  }
}

/// Calls `write(i, read[i])` for each `i` below `size`.
template <int Count = tuning::units_per_lane, class Read, class Write>
void launch_map(const call& caller, std::size_t size, Read read, Write write) {
  if (size > 0) {
    launch(caller, map_kernel<Count, Read, Write>{size, read, write},
           cuda::ceil_div(size, tuning::move_lanes * Count));
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
