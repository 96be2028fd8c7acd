// The reduction of what a function gives for each index, for rows that lie in no plain columns.
// Neighbouring lanes take neighbouring indices, and a block takes every `count()`-th tile.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/kernels/reductions/reduce.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Total, class Op, class ValueAt>
struct index_reduce_kernel {
  static constexpr int lanes = tuning::reduce_lanes;
  static constexpr bool is_light = false;
  static constexpr int items = tuning::indices_per_lane(sizeof(Total));
  static constexpr int tile_size = lanes * items;
  struct shared_storage {};

  std::size_t size;
  reduce_memory memory;
  operator_fold<Total, Op> how;
  ValueAt value_at;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    per_lane<Total, lanes> totals;
    const std::size_t start = std::size_t{team.index()} * tile_size;
    for (std::size_t first = start; first < size; first += std::size_t{team.count()} * tile_size) {
      const auto left = static_cast<int>(lesser<std::size_t>(size - first, tile_size));
      team.each_lane(lesser(left, lanes), [&](int lane) {
        // A whole tile gets code of its own, in which the loads go together.
        const Total share = left == tile_size ? share_of(first + lane, tile_size)
                                              : share_of(first + lane, left - lane);
        totals[lane] = first == start ? share : how(totals[lane], share);
      });
    }
    finish_fold(team, how, memory, totals,
                static_cast<int>(lesser<std::size_t>(size - start, lanes)));
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE Total share_of(std::size_t first, int left) const {
    Total share = value_at(first);
    LANEWISE_UNROLL
    for (int step = lanes; step < tile_size; step += lanes) {
      if (step < left) {
        share = how(share, value_at(first + step));
      }
    }
    return share;
  }
};

template <class Total, class Op, class ValueAt>
void launch_index_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op,
                         const ValueAt& value_at, init_use use) {
  using kernel = index_reduce_kernel<Total, Op, ValueAt>;
  static_assert(tuning::reduce_max_blocks * sizeof(Total) <= tuning::reduce_max_partial_bytes);
  const std::size_t size = job.inputs[0].size;
  const std::size_t blocks =
      blocks_for_tiles(cuda::ceil_div(size, kernel::tile_size), tuning::reduce_tiles_per_block);
  const std::size_t count = lesser(blocks, tuning::reduce_max_blocks);
  launch(caller, kernel{size, job.memory(count, sizeof(Total)), {init, op, {}, use}, value_at},
         count);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
