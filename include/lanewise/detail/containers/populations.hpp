// The operations that call a user's function on a population: checks the types, and picks the
// kernel.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/functions.hpp>
#include <lanewise/detail/abi/populations.hpp>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/row_editor.hpp>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/populations/settle.hpp>
#include <lanewise/detail/kernels/populations/update.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE

template <class... Ts>
class population;

namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class... Ts, class Function>
void launch_for_each_present(const call& caller, const roll& rows,
                             const row_pointers<Ts...>& columns, const Function& function);

template <class... Ts, class KeyOf>
void launch_row_keys(const call& caller, const roll& rows, const row_pointers<Ts...>& columns,
                     const KeyOf& key_of, std::size_t bin_count, const range& keys);

template <class... Elements, class Total, class Op, class Transform>
void launch_reduce_present(const call& caller, const reduce_job& job, const roll& rows,
                           const Total& init, const Op& op, const Transform& transform);

template <class Function, class... Ts, class... Others>
void launch_update(const call& caller, const parent_log& parents, list<const update_part> parts,
                   const Function& function, type_list<Ts...> own, Others... others);

template <class... Populations>
void launch_settle(const call& caller, const parent_log& parents, list<const update_part> parts,
                   Populations... populations);

/// The columns of a population that may be changed, and none for anything else.
template <class... Ts>
type_list<Ts...> population_types(population<Ts...>*);
type_list<> population_types(const void*);

template <class Operand>
using population_types_of =
    decltype(population_types(std::declval<std::remove_reference_t<Operand>*>()));

template <class... Ts>
row_adder<Ts...> adder_of(type_list<Ts...>);

/// All the room of the columns, as `range`s or as `target`s.
template <class Column, std::size_t Count>
std::array<Column, Count> room_of(const population_ref& rows) {
  std::array<Column, Count> columns{};
  for (std::size_t i = 0; i < Count; ++i) {
    columns[i] = rows.room(i);
  }
  return columns;
}

template <class... Ts, class Function>
void visit_present(const population_ref& rows, const Function& function) {
  if constexpr (can_call_on_rows<Function, Ts&...>()) {
    constexpr const char* operation = "for_each";
    const roll present = running_roll(operation, rows);
    auto columns = room_of<target, sizeof...(Ts)>(rows);
    run_on_rows(operation, columns[0].where.stream, columns, rows.capacity(), {},
                [&](const call& caller, list<const range> room) {
                  launch_for_each_present(caller, present, row_pointers<Ts...>::of(room.data()),
                                          function);
                });
  }
}

template <class... Ts, class Total, class Op, class Function>
void fold_present(const population_ref& rows, const target& result, Total init, const Op& op,
                  const Function& function) {
  if constexpr (can_fold_rows<Total, Op, Function, Ts...>()) {
    constexpr const char* operation = "transform_reduce_into";
    const roll present = running_roll(operation, rows);
    const auto launch = [&](const call& caller, const reduce_job& job) {
      launch_reduce_present<Ts...>(caller, job, present, init, own_operator<Total>(op), function);
    };
    reduce_to_device(operation, result,
                     reduction_of(room_of<range, sizeof...(Ts)>(rows), init, launch));
  }
}

template <class... Ts, class KeyOf>
void sort_present(const population_ref& rows, const KeyOf& key_of, const sort_bins& bins) {
  if constexpr (can_call_on_rows<KeyOf, const Ts&...>()) {
    sort_population(rows, bins, [&](const call& caller, const roll& present, const range& keys) {
      const auto columns = room_of<range, sizeof...(Ts)>(rows);
      launch_row_keys(caller, present, row_pointers<Ts...>::of(columns.data()), key_of, bins.count,
                      keys);
    });
  }
}

/// Each of `Others` is the `type_list` of a population's columns.
template <class Function, class... Ts, class... Others>
void update_present(list<const population_ref> all, const Function& function, type_list<Ts...> own,
                    Others... others) {
  constexpr bool takes_editors =
      can_call<Function, row_editor<Ts...>&, decltype(adder_of(others))&..., Ts&...>;
  static_assert(
      takes_editors,
      "lanewise: update's function must take a row_editor, a row_adder for each of the other "
      "populations, and then an argument for each column.");
  if constexpr (takes_editors) {
    if constexpr (can_compute_in<Function, Ts...>() && can_launch<Function>()) {
      update_populations(
          all,
          [&](const call& caller, const parent_log& parents, list<const update_part> parts) {
            launch_update(caller, parents, parts, function, own, others...);
          },
          [&](const call& caller, const parent_log& parents, list<const update_part> parts) {
            launch_settle(caller, parents, parts, own, others...);
          });
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
