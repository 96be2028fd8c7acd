// The checks and the constants of a `cell_grid`.
#include <algorithm>
#include <cmath>
#include <lanewise/detail/abi/neighbours.hpp>
#include <stdexcept>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
void cut_into_cells(list<grid_axis<T>> axes, T reach) {
  constexpr const char* operation = "cell_grid";
  if (!(reach > 0) || !std::isnormal(reach * reach)) {
    fail<std::invalid_argument>(operation, "the reach ", reach,
                                " must be positive, with a square that its type holds");
  }
  std::int64_t room = most_grid_cells;
  for (grid_axis<T>& axis : axes) {
    const auto refuse = [&](const auto&... fault) {
      fail<std::invalid_argument>(operation, "axis ", &axis - axes.data(), " goes from ", axis.low,
                                  " to ", axis.high, fault...);
    };
    const double length = double{axis.high} - axis.low;
    if (!(length > 0) || !std::isfinite(length)) {
      refuse(", which is no finite length above 0");
    }
    if (axis.is_periodic && length < 2 * double{reach}) {
      refuse(", but a periodic one needs twice the reach of ", reach);
    }
    const double cells = std::max(std::floor(length / reach), 1.0);
    if (cells > static_cast<double>(most_grid_cells) || static_cast<std::int64_t>(cells) > room) {
      refuse(", which makes over 2^62 cells with the reach ", reach);
    }
    axis.cell_count = static_cast<std::int64_t>(cells);
    room /= axis.cell_count;

    axis.cell_width = std::max<double>(length / cells, reach);
    const double to_zero = std::clamp(std::round(-axis.low / axis.cell_width), 0.0, cells);
    axis.origin_cell = static_cast<std::int64_t>(to_zero);
    axis.origin = std::fma(to_zero, axis.cell_width, double{axis.low});
    if (axis.is_periodic) {
      axis.half_period = static_cast<T>(length / 2);
      axis.period = length;
      axis.inverse_period = 1 / length;
    }
  }
}

template void cut_into_cells(list<grid_axis<float>>, float);
template void cut_into_cells(list<grid_axis<double>>, double);

}  // namespace detail
LANEWISE_END_NAMESPACE
