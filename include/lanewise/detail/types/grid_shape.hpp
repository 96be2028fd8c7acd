// The arithmetic of a `cell_grid`. It is done in `double` wherever the box's size enters, and gives
// the same bits on both back ends.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <lanewise/detail/backend/bytes.hpp>
#include <limits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::int64_t most_grid_cells = std::int64_t{1} << 62;

/// By default it is one open cell, which stands for an axis that a grid lacks.
template <class T>
struct grid_axis {
  T low = 0;
  T high = 1;
  bool is_periodic = false;

  // These follow from those and the reach.
  T half_period = std::numeric_limits<T>::max();
  double period = 0;
  double inverse_period = 0;
  double cell_width = 1;
  std::int64_t cell_count = 1;

  // Cells are counted from the face that is nearest to zero, so that a coordinate keeps its
  // precision however far away `low` is.
  double origin = 0;
  std::int64_t origin_cell = 0;

  [[nodiscard]] LANEWISE_HOST_DEVICE T wrap(T x) const {
    if (!is_periodic || (x >= low && x < high)) {
      return x;
    }
    const double turns = std::floor((double{x} - low) / period);
    const auto image = static_cast<T>(std::fma(-turns, period, double{x}));
    return image < low || image >= high ? low : image;  // Rounding has put it past a face.
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::int64_t cell_of(T x) const {
    constexpr auto most = static_cast<double>(most_grid_cells);
    const double steps = std::floor((wrap(x) - origin) / cell_width);
    const auto from_origin = static_cast<std::int64_t>(steps > -most ? lesser(steps, most) : -most);
    return from_origin < -origin_cell
               ? 0
               : origin_cell + lesser(from_origin, cell_count - 1 - origin_cell);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE T to_nearest_image(T a, T b) const {
    const double apart = double{a} - b;
    return static_cast<T>(std::fma(-std::rint(apart * inverse_period), period, apart));
  }
};

template <class T, std::size_t Dimensions = 3>
struct grid_shape {
  using point = cuda::std::array<T, Dimensions>;

  cuda::std::array<grid_axis<T>, Dimensions> axes;
  T reach;

  /// Few pairs lie across a periodic face, so one branch saves most of the work.
  [[nodiscard]] LANEWISE_HOST_DEVICE point separation(const point& a, const point& b) const {
    point apart{};
    bool is_across = false;
    for (std::size_t i = 0; i < Dimensions; ++i) {
      apart[i] = a[i] - b[i];
      is_across |= std::abs(apart[i]) > axes[i].half_period;
    }
    if (is_across) {
      for (std::size_t i = 0; i < Dimensions; ++i) {
        apart[i] = axes[i].to_nearest_image(a[i], b[i]);
      }
    }
    return apart;
  }

  /// As the compiled library takes any grid.
  [[nodiscard]] grid_shape<T> in_three_dimensions() const {
    grid_shape<T> whole{{}, reach};
    for (std::size_t i = 0; i < Dimensions; ++i) {
      whole.axes[i] = axes[i];
    }
    return whole;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
