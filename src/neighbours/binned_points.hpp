// A copy of the points in the order of their cells, and where each cell's points start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/tile/search.hpp>
#include <utility>

#include "neighbours/cell_window.hpp"
#include "neighbours/tuning.hpp"
#include "sorting/bin_search.hpp"
#include "sorting/sorted_pairs.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Aligned for the widest loads.
template <class T>
struct alignas(word_bytes) binned_point {
  point3<T> at;
  T unused;  // Padding would be left unwritten, and read all the same.
};

/// As kernels read them.
template <class T>
struct binned_points {
  cell_window window;
  const binned_point<T>* points;  ///< The last comes a few times more, for lanes that read ahead.
  position_list rows;
  position_list cells;

  // There are no more bins than points, so a bin has several cells where most are empty.
  position_list bin_starts;
  int bin_shift;

  /// The number of points in the cells before that one.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t start_of(std::uint64_t cell) const {
    const std::size_t start = bin_starts[cell >> bin_shift];
    if (bin_shift == 0) {
      return start;
    }
    return start + partition_point(bin_starts[(cell >> bin_shift) + 1] - start,
                                   [&](std::size_t i) { return cells[start + i] < cell; });
  }
};

template <class T>
struct cell_number_writer {
  grid_shape<T> grid;
  cell_window window;
  position_writer write;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row, const point3<T>& point) const {
    write(row, window.number_of(window.within(place_of(grid, point))));
  }
};

template <class T>
struct sorted_point_reader {
  point_reader<T> points;
  position_list rows;

  LANEWISE_DEVICE_INLINE point3<T> operator[](std::size_t i) const {
    return points[rows[lesser(i, rows.size - 1)]];
  }
};

template <class T>
struct binned_point_writer {
  binned_point<T>* points;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, const point3<T>& point) const {
    points[i] = {point, 0};
  }
};

/// Makes them, and holds their scratch.
template <class T>
class point_bins {
 public:
  /// For one point or more. Waits, and throws `std::invalid_argument` if one is not finite.
  point_bins(const call_frame& frame, const grid_shape<T>& grid, list<const range> points)
      : window_(cell_window::of(frame, grid, points)) {
    const call& caller = frame.caller();
    const std::size_t size = points[0].size;
    const std::uint64_t cell_count = window_.cell_count();
    const point_reader<T> reader(points);

    loan cells = frame.borrow({size, position_bytes_for(cell_count)});
    launch_map<1>(caller, size, reader,
                  cell_number_writer<T>{grid, window_, position_writer::of(cells.elements())});
    radix_keys keys = radix_keys::below(frame, cells.elements(), cell_count);
    keys.copy = std::move(cells);
    sorted_ = sort_pairs(frame, std::move(keys));

    bin_shift_ = cuda::std::bit_width(cell_count / (size + 1));
    bin_starts_ = frame.borrow({(cell_count >> bin_shift_) + 2, position_bytes_for(size)});
    launch_bin_search(caller, sorted_.keys, bin_starts_.elements(), {}, bin_shift_);

    points_ = frame.borrow({size + tuning::candidates_at_once - 1, sizeof(binned_point<T>)});
    launch_map<1>(caller, points_.elements().size, sorted_point_reader<T>{reader, sorted_.order},
                  binned_point_writer<T>{points_.data<binned_point<T>>()});
  }

  [[nodiscard]] binned_points<T> view() const {
    return {window_,      points_.data<binned_point<T>>(),           sorted_.order,
            sorted_.keys, position_list::of(bin_starts_.elements()), bin_shift_};
  }

 private:
  cell_window window_;
  sorted_pairs sorted_;
  loan bin_starts_;
  int bin_shift_;
  loan points_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
