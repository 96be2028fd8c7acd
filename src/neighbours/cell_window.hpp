// The least block of a grid's cells that holds all the points. A search numbers only those cells,
// so its cost does not follow the box.
#pragma once

#include <cstdint>

#include "core/call_frame.hpp"
#include "neighbours/point_reader.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct cell_window {
  cell_place first;
  cell_place extent;
  bool wraps[3];  ///< The cells at its two ends touch, and are not neighbours already.

  /// For one point or more. Waits, and throws `std::invalid_argument` if one is not finite.
  template <class T>
  static cell_window of(const call_frame& frame, const grid_shape<T>& grid,
                        list<const range> points);

  [[nodiscard]] std::uint64_t cell_count() const { return extent[0] * extent[1] * extent[2]; }

  [[nodiscard]] LANEWISE_DEVICE_INLINE cell_place within(const cell_place& cell) const {
    return {cell[0] - first[0], cell[1] - first[1], cell[2] - first[2]};
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::uint64_t number_of(const cell_place& own) const {
    return (own[2] * extent[1] + own[1]) * extent[0] + own[0];
  }

  /// Calls `visit(first, end)` for the cells that touch one, in runs of neighbouring numbers. They
  /// come in the same order whatever the window: from below to above, with the first axis fastest.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_run_around(const cell_place& own, Visit visit) const {
    const int first_part = wraps[0] && own[0] == 0 ? -1 : 0;
    const int last_part = wraps[0] && own[0] == extent[0] - 1 ? 1 : 0;
    LANEWISE_NO_UNROLL
    for (int line = 0; line < 9; ++line) {
      const std::int64_t y = stepped(1, own[1] + line % 3 - 1);
      const std::int64_t z = stepped(2, own[2] + line / 3 - 1);
      LANEWISE_NO_UNROLL
      for (int part = first_part; part <= last_part && y >= 0 && z >= 0; ++part) {
        const std::int64_t from =
            part == 0 ? own[0] - lesser<std::int64_t>(own[0], 1) : stepped(0, own[0] + part);
        const std::int64_t to = part == 0 ? lesser(own[0] + 2, extent[0]) : from + 1;
        visit(number_of({from, y, z}), number_of({to, y, z}));
      }
    }
  }

 private:
  /// For a cell that may be one past either end. It is negative if there is none.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::int64_t stepped(int axis, std::int64_t cell) const {
    if (cell >= 0 && cell < extent[axis]) {
      return cell;
    }
    return !wraps[axis] ? -1 : cell < 0 ? extent[axis] - 1 : 0;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
