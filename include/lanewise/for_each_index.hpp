#pragma once

#include <cstddef>
#include <lanewise/detail/containers/row_functions.hpp>
#include <lanewise/stream_ref.hpp>

LANEWISE_BEGIN_NAMESPACE

/// Calls `function(i)` once for each `std::size_t` below `count`, in any order, on `stream` and in
/// order with the views that it holds. Does not wait, and needs nvcc. Throws `std::length_error`
/// for a count over `PTRDIFF_MAX`, which is what a negative one becomes.
template <class Function>
void for_each_index(std::size_t count, Function function, stream_ref stream = {}) {
  constexpr bool takes_index = detail::can_call<Function, const std::size_t&>;
  static_assert(takes_index, "lanewise: for_each_index's function must take an index.");
  if constexpr (takes_index) {
    if constexpr (detail::can_call_on_rows<Function, const std::size_t&>()) {
      detail::run_on_indices(count, stream, [&](const detail::call& caller) {
        detail::launch_for_each_index(caller, count, function);
      });
    }
  }
}

LANEWISE_END_NAMESPACE
