// One launch for the kernels of several columns. Each gets a run of the grid's blocks, which
// may be cut into strips that run side by side.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/argument_capacity.hpp>
#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

enum class column_order : unsigned char {
  in_turn,
  side_by_side  ///< All advance together.
};

template <class Kernel, int Capacity, column_order Order>
struct multi_column_kernel {
  static constexpr unsigned strips = Order == column_order::side_by_side ? 64 : 1;

  static constexpr int lanes = Kernel::lanes;
  static constexpr bool is_light = Kernel::is_light;
  using shared_storage = typename Kernel::shared_storage;

  int count = 0;
  unsigned first_blocks[Capacity + 1] = {};
  Kernel parts[Capacity] = {};

  /// The strips are of one length, unless there are too few blocks to make any.
  [[nodiscard]] unsigned block_count() const {
    return first_blocks[count] < strips ? first_blocks[count]
                                        : round_up(first_blocks[count], strips);
  }

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> whole, shared_storage& shared) const {
    with_own_part(whole, [&](const Kernel& part, block<lanes> own) { part(own, shared); });
  }

  /// Calls `use` with the kernel that a block belongs to, and the block as one of that kernel's.
  template <class Use>
  LANEWISE_DEVICE_INLINE void with_own_part(const block<lanes>& whole, Use use) const {
    const unsigned length = whole.count() / strips;
    const unsigned place = strips == 1 || length == 0
                               ? whole.index()
                               : whole.index() % strips * length + whole.index() / strips;
    if (strips > 1 && place >= first_blocks[count]) {
      return;
    }
    int which = 0;
    LANEWISE_UNROLL
    for (int i = 1; i < Capacity; ++i) {
      which = i < count && place >= first_blocks[i] ? i : which;
    }
    use(parts[which], whole.among(whole.index() - place + first_blocks[which],
                                  first_blocks[which + 1] - first_blocks[which]));
  }
};

template <class Kernel, int Capacity, column_order Order, class Block>
LANEWISE_DEVICE_INLINE auto cpu_loop(const multi_column_kernel<Kernel, Capacity, Order>& kernel,
                                     const Block& whole)
    -> decltype(cpu_loop(kernel.parts[0], whole)) {
  kernel.with_own_part(whole, [](const Kernel& part, const Block& own) { cpu_loop(part, own); });
}

/// Calls `describe(i, add)` for each `i` below `count`, and launches all that it passes to
/// `add(kernel, block_count)`.
template <class Kernel, column_order Order = column_order::in_turn, class Describe>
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
        multi_column_kernel<Kernel, decltype(capacity)::value, Order> together;
        const auto flush = [&] {
          launch(caller, together, together.block_count());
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
