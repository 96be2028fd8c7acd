// Checks the types of what moves between ranks, and then erases them.
#pragma once

#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/types/column_type.hpp>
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

/// Returns `erase()`, which gives the operands' columns. A set is checked there, and may be at
/// fault on one rank alone. That rank then joins the call's first agreement, to tell the others.
template <class Erase>
auto erase_together(const collective_call& together, bool is_checked, Erase erase) {
  try {
    return erase();
  } catch (...) {
    if (is_checked) {
      work_together(together, [] { throw; });
    }
    throw;
  }
}

template <class... Ts>
constexpr bool can_add_back(type_list<Ts...> /*columns*/) {
  return ((addition_for(scalar_type_of<Ts>().kind) != addition::none) && ...);
}

template <class Operand>
inline constexpr bool is_grid = false;
template <class T>
inline constexpr bool is_grid<fixed_point_array<T>> = true;
template <class T>
inline constexpr bool is_grid<fixed_point_span<T>> = true;

}  // namespace detail
LANEWISE_END_NAMESPACE
