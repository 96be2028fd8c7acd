// One launch for the kernels of several columns. Each gets a run of the grid's blocks.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/argument_capacity.hpp>
#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Kernel, int Capacity>
struct multi_column_kernel {
  static constexpr int lanes = Kernel::lanes;
  static constexpr bool is_light = Kernel::is_light;
  using shared_storage = typename Kernel::shared_storage;

  int count = 0;
  unsigned first_blocks[Capacity + 1] = {};
  Kernel parts[Capacity] = {};

  LANEWISE_DEVICE void operator()(block<lanes> whole, shared_storage& shared) const {
    with_own_part(whole, [&](const Kernel& part, block<lanes> own) { part(own, shared); });
  }

  /// Calls `use` with the kernel that a block belongs to, and the block as one of that kernel's.
  template <class Use>
  LANEWISE_DEVICE void with_own_part(const block<lanes>& whole, Use use) const {
    int which = 0;
    LANEWISE_UNROLL
    for (int i = 1; i < Capacity; ++i) {
      which = i < count && whole.index() >= first_blocks[i] ? i : which;
    }
    use(parts[which],
        whole.among(first_blocks[which], first_blocks[which + 1] - first_blocks[which]));
  }
};

template <class Kernel, int Capacity, class Block>
LANEWISE_DEVICE auto cpu_loop(const multi_column_kernel<Kernel, Capacity>& kernel,
                              const Block& whole) -> decltype(cpu_loop(kernel.parts[0], whole)) {
  kernel.with_own_part(whole, [](const Kernel& part, const Block& own) { cpu_loop(part, own); });
}

/// Calls `describe(i, add)` for each `i` below `count`, and launches all that it passes to
/// `add(kernel, block_count)`.
template <class Kernel, class Describe>
void launch_for_columns(const call& caller, std::size_t count, Describe describe) {
  if (count == 0) {
    return;
  }
  if (count == 1) {
    describe(0, [&](const Kernel& kernel, std::size_t blocks) { launch(caller, kernel, blocks); });
    return;
  }

  with_argument_capacity<tuning::few_columns, tuning::columns_per_launch>(
      count, [&](auto capacity) {
        multi_column_kernel<Kernel, decltype(capacity)::value> together;
        const auto flush = [&] {
          launch(caller, together, together.first_blocks[together.count]);
          together.count = 0;
        };
        for (std::size_t i = 0; i < count; ++i) {
          describe(i, [&](const Kernel& kernel, std::size_t blocks) {
            together.parts[together.count] = kernel;
            together.first_blocks[together.count + 1] =
                together.first_blocks[together.count] + blocks;
            if (++together.count == decltype(capacity)::value) {
              flush();
            }
          });
        }
        if (together.count > 0) {
          flush();
        }
      });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
