// Adds up the copies of a small grid's cells. Neighbouring lanes take neighbouring cells. Where the
// copies are many, several teams of lanes share them out, so that each lane loads only a few.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <type_traits>

#include "cells/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `write(i, sum)` for each cell. Unless `Cell` is const, it first empties the copies.
template <class Cell, class Write>
struct copy_sum_kernel {
  using sum = std::remove_const_t<Cell>;
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int copies_per_lane = tuning::summed_copies_per_lane;
  struct shared_storage {
    sum parts[lanes];
  };

  std::size_t size;
  Cell* cells;
  grid_copies copies;
  int team_lanes;  ///< A power of two.
  Write write;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * team_lanes;
    block.each_lane(lanes, [&](int lane) {
      const std::size_t own = first + lane % team_lanes;
      shared.parts[lane] =
          own < size ? sum_of_copies(cells + own, lane / team_lanes * copies_per_lane) : sum{};
    });
    for (int half = lanes / 2; half >= team_lanes; half /= 2) {
      block.barrier();
      block.each_lane(half, [&](int lane) {
        shared.parts[lane] = shared.parts[lane] + shared.parts[lane + half];
      });
    }
    block.each_lane(static_cast<int>(lesser<std::size_t>(size - first, team_lanes)),
                    [&](int lane) { write(first + lane, shared.parts[lane]); });
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE sum sum_of_copies(Cell* cell, unsigned first_copy) const {
    sum held[copies_per_lane];
    LANEWISE_UNROLL
    for (unsigned i = 0; i < copies_per_lane; ++i) {
      held[i] = i < copies.count ? cell[std::size_t{first_copy + i} * copies.pitch] : sum{};
    }
    sum total{};
    LANEWISE_UNROLL
    for (unsigned i = 0; i < copies_per_lane; ++i) {
      total = total + held[i];
      if constexpr (!std::is_const_v<Cell>) {
        if (i < copies.count) {
          cell[std::size_t{first_copy + i} * copies.pitch] = {};
        }
      }
    }
    return total;
  }
};

template <class Cell, class Write>
void launch_copy_sums(const call& caller, std::size_t size, Cell* cells, grid_copies copies,
                      Write write) {
  using kernel = copy_sum_kernel<Cell, Write>;
  static_assert(tuning::most_grid_copies.gpu <=
                std::size_t{kernel::lanes} * kernel::copies_per_lane);
  const int team_lanes =
      kernel::lanes / std::max(static_cast<int>(copies.count) / kernel::copies_per_lane, 1);
  launch(caller, kernel{size, cells, copies, team_lanes, write}, cuda::ceil_div(size, team_lanes));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
