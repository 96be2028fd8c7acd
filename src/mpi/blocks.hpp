// Which rank owns a cell of a domain, and which others need it.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>

#include "neighbours/point_reader.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// An axis that is cut into parts, of which the first few have one cell more than the rest.
struct axis_cut {
  std::int64_t short_cells;
  std::int64_t long_parts;
  int parts;
  int rank_step;  ///< From one part to the next.

  [[nodiscard]] LANEWISE_HOST_DEVICE std::int64_t start_of(std::int64_t part) const {
    return part * short_cells + lesser(part, long_parts);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE int part_of(std::int64_t cell) const {
    const bool is_in_long = cell < start_of(long_parts);
    return static_cast<int>((is_in_long ? cell : cell - long_parts) /
                            (is_in_long ? short_cells + 1 : short_cells));
  }
};

template <class T>
cuda::std::array<axis_cut, 3> cuts_of(const split_grid<T>& blocks) {
  cuda::std::array<axis_cut, 3> cuts{};
  int rank_step = 1;
  for (int axis = 0; axis < 3; rank_step *= blocks.parts[axis++]) {
    const std::int64_t cells = blocks.grid.axes[axis].cell_count;
    const int parts = blocks.parts[axis];
    cuts[axis] = {cells / parts, cells % parts, parts, rank_step};
  }
  return cuts;
}

/// One rank's block.
class own_block {
 public:
  static constexpr int most_neighbours = 26;

  template <class T>
  own_block(const split_grid<T>& blocks, int rank) : rank_(rank) {
    const cuda::std::array<axis_cut, 3> cuts = cuts_of(blocks);
    for (int axis = 0; axis < 3; ++axis) {
      const axis_cut& cut = cuts[axis];
      const int part = rank / cut.rank_step % cut.parts;
      const auto step_to = [&](int other) {
        const bool exists = blocks.grid.axes[axis].is_periodic || (other >= 0 && other < cut.parts);
        return exists ? ((other + cut.parts) % cut.parts - part) * cut.rank_step : 0;
      };
      sides_[axis] = {cut.start_of(part), cut.start_of(part + 1) - 1, step_to(part - 1),
                      step_to(part + 1)};
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool holds(const cell_place& cell) const {
    return sides_[0].holds(cell[0]) && sides_[1].holds(cell[1]) && sides_[2].holds(cell[2]);
  }

  /// Calls `visit(rank)` once for each other rank whose block touches one of this block's cells.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_neighbour(const cell_place& cell, Visit visit) const {
    sides_[2].for_each_step(cell[2], [&](int z) {
      sides_[1].for_each_step(cell[1], [&](int y) {
        sides_[0].for_each_step(cell[0], [&](int x) {
          if (x + y + z != 0) {
            visit(rank_ + x + y + z);
          }
        });
      });
    });
  }

 private:
  struct side {
    std::int64_t first;
    std::int64_t last;
    int step_down;  // To the rank beyond that end, or 0 if there is no other.
    int step_up;

    [[nodiscard]] LANEWISE_DEVICE_INLINE bool holds(std::int64_t cell) const {
      return cell >= first && cell <= last;
    }

    /// To each part that the cell touches, its own too.
    template <class Visit>
    LANEWISE_DEVICE_INLINE void for_each_step(std::int64_t cell, Visit visit) const {
      const int down = cell == first ? step_down : 0;
      const int up = cell == last && step_up != down ? step_up : 0;
      LANEWISE_NO_UNROLL
      for (int turn = 0; turn < 3; ++turn) {
        if (const int step = turn == 0 ? 0 : turn == 1 ? down : up; turn == 0 || step != 0) {
          visit(step);
        }
      }
    }
  };

  side sides_[3] = {};
  int rank_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
