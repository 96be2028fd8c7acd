// Checks the type of a list of points, and erases it to a column for each axis.
#pragma once

#include <array>
#include <cstddef>
#include <cuda/std/array>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Whether `Point` has `x`, `y` or `z` as its `T` of that number.
template <class Point, class T, std::size_t Axis, class = void>
inline constexpr bool names_axis = false;
template <class Point, class T>
inline constexpr bool
    names_axis<Point, T, 0, std::enable_if_t<std::is_same_v<decltype(Point::x), T>>> =
        offsetof(Point, x) == 0;
template <class Point, class T>
inline constexpr bool
    names_axis<Point, T, 1, std::enable_if_t<std::is_same_v<decltype(Point::y), T>>> =
        offsetof(Point, y) == sizeof(T);
template <class Point, class T>
inline constexpr bool
    names_axis<Point, T, 2, std::enable_if_t<std::is_same_v<decltype(Point::z), T>>> =
        offsetof(Point, z) == 2 * sizeof(T);

template <class Point, class T, std::size_t Dimensions>
constexpr bool is_point =
    sizeof(Point) == Dimensions * sizeof(T) &&
    (is_any_of<Point, T, std::array<T, Dimensions>, cuda::std::array<T, Dimensions>> ||
     (names_axis<Point, T, 0> && names_axis<Point, T, Dimensions - 1> &&
      names_axis<Point, T, Dimensions / 2>));

template <class T, std::size_t Dimensions, class... Columns>
constexpr bool are_points(type_list<Columns...> /*types*/) {
  return sizeof...(Columns) == 1
             ? (is_point<Columns, T, Dimensions> && ...)
             : sizeof...(Columns) == Dimensions && (std::is_same_v<Columns, T> && ...);
}

template <class T, std::size_t Dimensions, class Points>
std::array<range, Dimensions> coordinates_of([[maybe_unused]] const Points& points) {
  constexpr bool fits = are_points<T, Dimensions>(column_types_of<Points>{});
  static_assert(fits,
                "lanewise: points must be one column of arrays or vectors such as float3, or a "
                "column for each axis, with the grid's type and dimensions.");
  std::array<range, Dimensions> axes{};
  if constexpr (fits) {
    const auto columns = access::ranges(points);
    for (std::size_t i = 0; i < Dimensions; ++i) {
      axes[i] = columns.size() == Dimensions
                    ? columns[i % columns.size()]
                    : member_range(columns[0], i * sizeof(T), sizeof(T), alignof(T));
    }
  }
  return axes;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
