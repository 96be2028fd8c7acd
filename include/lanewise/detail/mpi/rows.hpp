// Checks the types of what moves between ranks, and then erases them.
#pragma once

#include <array>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/fixed_point_array.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Ranks>
positions ranks_of(const Ranks& ranks) {
  using rank = typename Ranks::value_type;
  static_assert(traits_of<Ranks>::kind == layout::array && is_integer<rank> && sizeof(rank) == 4,
                "lanewise: ranks must be one column of 32-bit integers.");
  return {access::ranges(ranks)[0], std::is_signed_v<rank>, true};
}

template <class... Ts>
std::array<column_addition, sizeof...(Ts)> additions_for(type_list<Ts...> /*columns*/) {
  static_assert(
      (((is_integer<Ts> && !std::is_same_v<Ts, bool>) || is_any_of<Ts, float, double>) && ...),
      "lanewise: add_back is for integers, float and double, and for fixed-point grids.");
  return {column_addition{is_integer<Ts> ? addition::integer : addition::floating}...};
}

template <class Operand>
inline constexpr bool is_grid = false;
template <class T>
inline constexpr bool is_grid<fixed_point_array<T>> = true;
template <class T>
inline constexpr bool is_grid<fixed_point_span<T>> = true;

}  // namespace detail
LANEWISE_END_NAMESPACE
