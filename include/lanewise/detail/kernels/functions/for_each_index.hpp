// A function of each index below a count, which the kernel itself may read. Neighbouring lanes take
// neighbouring indices, and a block takes every `count()`-th tile, so any number of blocks will do.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct known_count {
  std::size_t count;

  LANEWISE_DEVICE_INLINE std::size_t operator()() const { return count; }
};

template <class Count, class Function>
struct index_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int tile_size = tuning::direct_tile_rows;
  using has_block_per_run = std::true_type;
  struct shared_storage {};

  Count count;
  Function function;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    const std::size_t size = count();
    for (std::size_t first = std::size_t{block.index()} * tile_size; first < size;
         first += std::size_t{block.count()} * tile_size) {
      LANEWISE_UNROLL
      for (int done = 0; done < tile_size; done += lanes) {
        block.each_lane(lanes, [&](int lane) {
          if (first + done + lane < size) {
            apply_to(first + done + lane);
          }
        });
      }
    }
  }

  LANEWISE_DEVICE_INLINE void apply_to(const std::size_t index) const {
    Function callable = function;  // A user's call operator need not be const.
    callable(index);
  }
};

template <class Count, class Function, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const index_kernel<Count, Function>& kernel,
                                     const Block& block) {
  for_each_own_row(kernel, block, kernel.count(),
                   [](const auto& own, std::size_t index) { own.apply_to(index); });
}

template <class Function>
void launch_for_each_index(const call& caller, std::size_t count, const Function& function) {
  launch(caller, index_kernel<known_count, Function>{{count}, function},
         lesser<std::size_t>(cuda::ceil_div(count, tuning::direct_tile_rows), INT32_MAX));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
