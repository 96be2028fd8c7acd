// A user's points as kernels read them: in three dimensions, with zeros for any that they lack.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/grid_shape.hpp>
#include <locale>
#include <sstream>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A cell's number along each axis.
using cell_place = cuda::std::array<std::int64_t, 3>;

template <class T>
using point3 = cuda::std::array<T, 3>;

template <class T>
class point_reader {
 public:
  explicit point_reader(list<const range> points) : dimensions_(static_cast<int>(points.size())) {
    for (int axis = 0; axis < dimensions_; ++axis) {
      axes_[axis] = points[axis].elements();
    }
  }

  LANEWISE_DEVICE_INLINE point3<T> operator[](std::size_t row) const {
    const auto along = [&](int axis) {
      return axis < dimensions_ ? *reinterpret_cast<const T*>(axes_[axis][row]) : 0;
    };
    return {along(0), along(1), along(2)};
  }

 private:
  strided<const std::byte> axes_[3] = {};
  int dimensions_;
};

template <class T>
LANEWISE_DEVICE_INLINE bool is_finite_point(const point3<T>& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

template <class T>
LANEWISE_DEVICE_INLINE cell_place place_of(const grid_shape<T>& grid, const point3<T>& point) {
  return {grid.axes[0].cell_of(point[0]), grid.axes[1].cell_of(point[1]),
          grid.axes[2].cell_of(point[2])};
}

/// Throws the `std::invalid_argument` for a point that is not finite, or else has that `fault`.
template <class T>
[[noreturn]] void refuse_point(const char* operation, list<const range> points, std::size_t row,
                               const char* fault = "") {
  std::ostringstream coordinates;
  coordinates.imbue(std::locale::classic());
  for (const range& axis : points) {
    const std::uint64_t bits = bits_at(operation, axis, row);
    coordinates << (&axis == points.data() ? "" : ", ") << from_bytes<T>(&bits);
    fault = std::isfinite(from_bytes<T>(&bits)) ? fault : "is not finite";
  }
  fail<std::invalid_argument>(operation, "the point (", coordinates.str(), ") at position ", row,
                              " ", fault);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
