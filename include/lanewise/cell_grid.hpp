#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <lanewise/detail/abi/neighbours.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>

LANEWISE_BEGIN_NAMESPACE

/// A box that is cut into cells at least `reach` wide. It is a small value that functions hold, and
/// its members work on the host and in kernels.
template <class T, std::size_t Dimensions>
class cell_grid {
  static_assert(detail::is_any_of<T, float, double> && Dimensions >= 1 && Dimensions <= 3,
                "lanewise: a cell_grid is for float or double, in 1 to 3 dimensions.");

 public:
  /// A place in space.
  using point = cuda::std::array<T, Dimensions>;

  /// Each axis gets as many cells as fit. Throws `std::invalid_argument` for a box that is empty or
  /// not finite, a reach that is not positive or whose square `T` cannot hold, a periodic axis that
  /// is shorter than twice the reach, and over 2^62 cells.
  cell_grid(const point& low, const point& high, T reach,
            const cuda::std::array<bool, Dimensions>& periodic = {})
      : shape_{{}, reach} {
    for (std::size_t i = 0; i < Dimensions; ++i) {
      shape_.axes[i] = {low[i], high[i], periodic[i]};
    }
    detail::cut_into_cells<T>(shape_.axes, reach);
  }

  /// The number of cells in the whole box.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t cell_count() const {
    std::size_t count = 1;
    for (const detail::grid_axis<T>& axis : shape_.axes) {
      count *= static_cast<std::size_t>(axis.cell_count);
    }
    return count;
  }

  /// Cells are numbered with the first axis fastest. A point outside the box counts as its image on
  /// a periodic axis, and lies in the edge cell on an open one.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t cell_of(const point& place) const {
    std::int64_t cell = 0;
    for (std::size_t i = Dimensions; i-- > 0;) {
      cell = cell * shape_.axes[i].cell_count + shape_.axes[i].cell_of(place[i]);
    }
    return static_cast<std::size_t>(cell);
  }

  /// `a - b`, to the nearest image.
  [[nodiscard]] LANEWISE_HOST_DEVICE point separation(const point& a, const point& b) const {
    return shape_.separation(a, b);
  }

  /// Its image within `[low, high)` on the periodic axes, which lies in the same cell.
  [[nodiscard]] LANEWISE_HOST_DEVICE point wrap(point place) const {
    for (std::size_t i = 0; i < Dimensions; ++i) {
      place[i] = shape_.axes[i].wrap(place[i]);
    }
    return place;
  }

 private:
  friend detail::access;

  detail::grid_shape<T, Dimensions> shape_;
};

LANEWISE_END_NAMESPACE
