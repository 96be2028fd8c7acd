// The operations that call a user's function on a ragged table: checks the types, and picks the
// kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/ragged.hpp>
#include <lanewise/detail/containers/cell_sums.hpp>
#include <lanewise/detail/containers/row_functions.hpp>
#include <lanewise/list_writer.hpp>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/ragged/for_each_entry.hpp>
#include <lanewise/detail/kernels/ragged/list_folds.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE

template <class... Ts>
class ragged;

namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class... Ts, class Function>
void launch_for_each_entry(const call& caller, const entry_index& index,
                           const cuda::std::tuple<Ts*...>& columns, const Function& function);

template <class... Ts, class Total, class Op, class Function>
void launch_list_folds(const call& caller, const list_job& job,
                       const cuda::std::tuple<Ts*...>& columns, const Total& init, const Op& op,
                       const Function& function);

// The types of a table's entries, as a function gets them.
template <class... Ts>
type_list<Ts...> entry_types(ragged<Ts...>*);
template <class... Ts>
type_list<const Ts...> entry_types(const ragged<Ts...>*);
type_list<> entry_types(const void*);

template <class... Ts>
cuda::std::tuple<Ts*...> entry_pointers(list<const range> columns) {
  return row_pointers<Ts...>::of(&columns[1]).columns;
}

template <class Function, class... Ts>
constexpr bool can_call_on_entries() {
  constexpr bool takes_entry = can_call<Function, const std::size_t&, std::remove_const_t<Ts>&...>;
  static_assert(takes_entry,
                "lanewise: the function must take a list's number, and then an argument for each "
                "column of the entries.");
  if constexpr (takes_entry) {
    return can_call_on_rows<Function, const std::size_t&, Ts&...>();
  } else {
    return false;
  }
}

/// Both passes of `generate` run one kernel, so that the function computes the same in each.
template <class Function, class... Ts>
struct list_maker {
  Function function;
  const std::int64_t* offsets = nullptr;  ///< Null in the pass that counts.
  row_pointers<Ts...> columns = {};

  LANEWISE_DEVICE_INLINE std::uint64_t operator()(const std::size_t& number) {
    const bool writes = offsets != nullptr;
    list_writer<Ts...> writer(columns, writes ? offsets[number] : 0,
                              writes ? offsets[number + 1] : 0);
    function(number, writer);
    return writes ? std::uint64_t{writer.next_ != writer.end_} : writer.next_;
  }
};

template <class... Ts, class Function>
void generate_entries(const list_target& lists, std::size_t count, const Function& function) {
  constexpr bool takes_writer = can_call<Function, const std::size_t&, list_writer<Ts...>&>;
  static_assert(takes_writer,
                "lanewise: generate's function must take a list's number, and a reference to a "
                "list_writer of the table's types.");
  if constexpr (takes_writer) {
    if constexpr (can_compute_in<Function, Ts...>() && can_launch<Function>()) {
      generate_lists(lists, count,
                     [&](const call& caller, const range& results, list<const range> columns) {
                       list_maker<Function, Ts...> maker{function};
                       if (columns.size() > 0) {
                         maker.offsets = reinterpret_cast<const std::int64_t*>(columns[0].data);
                         maker.columns = {entry_pointers<Ts...>(columns)};
                       }
                       launch_generate<layout::array, std::uint64_t>(caller, {&results, 1}, maker);
                     });
    }
  }
}

template <class... Ts, class Lists, class Function>
void visit_entries(const Lists& lists, const Function& function) {
  if constexpr (can_call_on_entries<Function, Ts...>()) {
    const auto columns = access::ranges(lists);
    for_each_entry(access::source<list_source>(lists, columns),
                   [&](const call& caller, const entry_index& index) {
                     launch_for_each_entry(caller, index, entry_pointers<Ts...>(columns), function);
                   });
  }
}

template <class Total, class... Ts, class Lists, class Init, class Op, class Function>
void fold_lists(const target& results, type_list<Ts...> /*entries*/, const Lists& lists,
                const fold_options<Init, Op>& options, const Function& function) {
  static_assert(sizeof...(Ts) > 0, "lanewise: reduce_lists_from takes a ragged table.");
  require_total<Total>();
  options.template require_fit<Total>("reduce_lists_from");
  if constexpr (sizeof...(Ts) > 0) {
    if constexpr (can_call_on_entries<Function, Ts...>() && can_compute_in<Total>() &&
                  can_fold_with<own_operator_t<Total, Op>, Total>()) {
      const auto columns = access::ranges(lists);
      reduce_lists(results, access::source<list_source>(lists, columns),
                   [&](const call& caller, const list_job& job) {
                     launch_list_folds(caller, job, entry_pointers<Ts...>(columns),
                                       options.template init_as<Total>(),
                                       own_operator<Total>(options.op), function);
                   });
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
