// Adds up the copies of a small grid's cells. A block takes a few neighbouring cells, which fill a
// line of each copy, and its lanes share out the copies.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `write(i, sum)` for each cell. Unless `Cell` is const, it first empties the copies.
template <class Cell, class Write>
struct copy_sum_kernel {
  using sum = std::remove_const_t<Cell>;
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int tile_cells = 16;
  static constexpr int teams = lanes / tile_cells;
  struct shared_storage {
    sum parts[teams][tile_cells];
  };

  std::size_t size;
  Cell* cells;
  grid_copies copies;
  Write write;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * tile_cells;
    const auto count = static_cast<int>(lesser<std::size_t>(size - first, tile_cells));
    block.each_lane(lanes, [&](int lane) {
      const int team = lane / tile_cells;
      if (const int own = lane % tile_cells; own < count) {
        shared.parts[team][own] = sum_of_copies(cells + first + own, team);
      }
    });
    block.barrier();
    block.each_lane(count, [&](int own) {
      sum total = shared.parts[0][own];
      for (unsigned team = 1; team < lesser<unsigned>(teams, copies.count); ++team) {
        total = total + shared.parts[team][own];
      }
      write(first + own, total);
    });
  }

 private:
  LANEWISE_DEVICE_INLINE sum sum_of_copies(Cell* cell, unsigned team) const {
    sum total{};
    for (unsigned copy = team; copy < copies.count; copy += teams) {
      total = total + cell[copy * copies.pitch];
      if constexpr (!std::is_const_v<Cell>) {
        cell[copy * copies.pitch] = {};
      }
    }
    return total;
  }
};

template <class Cell, class Write>
void launch_copy_sums(const call& caller, std::size_t size, Cell* cells, grid_copies copies,
                      Write write) {
  using kernel = copy_sum_kernel<Cell, Write>;
  launch(caller, kernel{size, cells, copies, write}, cuda::ceil_div(size, kernel::tile_cells));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
