// Checks the types of an interleaved array and its columns, and says where the members lie.
#pragma once

#include <lanewise/detail/abi/records.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/record_probe.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Element, class First, class... Rest>
record_layout layout_of([[maybe_unused]] const char* operation, type_list<Element> /*array*/,
                        type_list<First, Rest...> /*columns*/) {
  static_assert(sizeof...(Rest) < max_interleaved_columns,
                "lanewise: at most 32 columns can be interleaved or deinterleaved.");
  constexpr bool is_flat = std::is_same_v<Element, First> && (std::is_same_v<Element, Rest> && ...);
  if constexpr (!is_flat) {
    require_record_of<Element, First, Rest...>(operation);
  }
  return {sizeof(Element) * (is_flat ? 1 + sizeof...(Rest) : 1), member_offsets<First, Rest...>};
}

/// Checks the types of an interleaved `Array` and of the operands that hold its columns.
template <class Array, class... Columns>
record_layout layout_of(const char* operation) {
  static_assert(
      is_array<Array> && sizeof...(Columns) > 0 &&
          ((is_array<Columns> && ...) || (sizeof...(Columns) == 1 && (is_table<Columns> && ...))),
      "lanewise: an array is interleaved from, and deinterleaved into, several arrays or "
      "one soa.");
  return layout_of(operation, column_types_of<Array>{},
                   decltype((column_types_of<Columns>{} + ...)){});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
