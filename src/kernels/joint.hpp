// One launch for the kernels of several columns. Each gets a run of the grid's blocks.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tuning.hpp>

#include "kernels/capacity.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Kernel, int Capacity>
struct joint_kernel {
  static constexpr int lanes = Kernel::lanes;
  static constexpr bool is_light = Kernel::is_light;
  using shared_storage = typename Kernel::shared_storage;

  int count = 0;
  unsigned first_blocks[Capacity + 1] = {};
  Kernel parts[Capacity] = {};

  LANEWISE_DEVICE void operator()(block<lanes> whole, shared_storage& shared) const {
    int which = 0;
    LANEWISE_UNROLL
    for (int i = 1; i < Capacity; ++i) {
      which = i < count && whole.index() >= first_blocks[i] ? i : which;
    }
    parts[which](whole.among(first_blocks[which], first_blocks[which + 1] - first_blocks[which]),
                 shared);
  }
};

/// Calls `describe(i, add)` for each `i` below `count`, and launches all that it passes to
/// `add(kernel, block_count)`.
template <class Kernel, class Describe>
void launch_jointly(const call& caller, std::size_t count, Describe describe) {
  if (count == 1) {
    describe(0, [&](const Kernel& kernel, std::size_t blocks) { launch(caller, kernel, blocks); });
    return;
  }

  with_capacity<tuning::few_columns, tuning::columns_per_launch>(count, [&](auto capacity) {
    joint_kernel<Kernel, decltype(capacity)::value> joint;
    const auto flush = [&] {
      launch(caller, joint, joint.first_blocks[joint.count]);
      joint.count = 0;
    };
    for (std::size_t i = 0; i < count; ++i) {
      describe(i, [&](const Kernel& kernel, std::size_t blocks) {
        joint.parts[joint.count] = kernel;
        joint.first_blocks[joint.count + 1] = joint.first_blocks[joint.count] + blocks;
        if (++joint.count == decltype(capacity)::value) {
          flush();
        }
      });
    }
    if (joint.count > 0) {
      flush();
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
