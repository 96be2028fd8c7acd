// Checks the types of what moves between ranks, and then erases them.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/populations.hpp>
#include <lanewise/detail/mpi/communicator.hpp>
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

/// Waits, and gives the columns as a table's.
template <std::size_t Count>
std::array<target, Count> present_targets(const char* operation, const population_ref& rows) {
  const std::size_t size = population_size(operation, rows);
  std::array<target, Count> columns{};
  for (std::size_t i = 0; i < Count; ++i) {
    rows.columns[i].set_size(size);
    columns[i] = {rows.columns[i].elements(), &rows.columns[i]};
  }
  return columns;
}

/// Returns `move(together, migrants)` for a container, a set of them, or a population.
template <class... Tags, class Table, class Move>
std::size_t migrate_by(const mpi_communicator& ranks, Table&& table, Move move) {
  static_assert((std::is_same_v<Tags, any_order_t> && ...),
                "lanewise: only lanewise::any_order may follow the arguments of migrate.");
  const auto run = [&](list<const column_type> types, const population_ref* population,
                       auto erase) {
    const collective_call together{ranks.operation(), signature_of(types), ranks, "types"};
    auto columns = erase_together(together, true, erase);
    return move(together, migrants{columns, sizeof...(Tags) == 0, population});
  };
  using own_types = population_types_of<Table>;
  if constexpr (own_types::size > 0) {
    const population_ref rows = access::ref(table);
    return run(erase_types(own_types{}), &rows,
               [&] { return present_targets<own_types::size>(ranks.operation(), rows); });
  } else {
    return run(types_of(table), nullptr, [&] { return owned_targets(std::forward<Table>(table)); });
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
