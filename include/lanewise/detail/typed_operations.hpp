// Data movement between containers and views: checks the types, then erases them.
#pragma once

#include <array>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/record.hpp>
#include <memory>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Operand>
constexpr bool is_array = traits_of<Operand>::kind == layout::array;

template <class Operand>
constexpr bool is_table = traits_of<Operand>::kind == layout::table;

template <class A, class B>
constexpr bool are_alike = traits_of<A>::kind == traits_of<B>::kind &&
                           std::is_same_v<column_types_of<A>, column_types_of<B>>;

/// The columns of `source`, which is to be read into a `Target`.
template <class Target, class Source>
auto source_ranges(const Source& source) {
  static_assert(are_alike<Target, Source>,
                "lanewise: the source must be a container or view of the target's element types.");
  return access::ranges(source);
}

template <class Target, class... Ts>
void fill_with(const char* operation, Target&& destination, const Ts&... values) {
  const std::array<const void*, sizeof...(Ts)> addresses{std::addressof(values)...};
  fill(operation, access::targets(std::forward<Target>(destination)), addresses);
}

template <class Element, class First, class... Rest>
constexpr void require_interleavable(type_list<Element> /*array*/,
                                     type_list<First, Rest...> /*columns*/) {
  static_assert((std::is_same_v<First, Rest> && ...),
                "lanewise: the columns to interleave or deinterleave must have one type.");
  static_assert(sizeof...(Rest) < max_interleaved_columns,
                "lanewise: at most 32 columns can be interleaved or deinterleaved.");
  static_assert(std::is_same_v<Element, First> || is_record_of<Element, First, Rest...>,
                "lanewise: the interleaved array must hold the columns' own type, or a record "
                "whose members are the columns' types in order.");
}

/// Checks the types of an interleaved `Array` and of the operands that hold its columns.
template <class Array, class... Columns>
constexpr void require_interleavable() {
  static_assert(
      is_array<Array> && sizeof...(Columns) > 0 &&
          ((is_array<Columns> && ...) || (sizeof...(Columns) == 1 && (is_table<Columns> && ...))),
      "lanewise: an array is interleaved from, and deinterleaved into, several arrays or "
      "one soa.");
  require_interleavable(column_types_of<Array>{}, decltype((column_types_of<Columns>{} + ...)){});
}

template <class Target, class... Sources>
void interleave_into(Target& destination, const Sources&... sources) {
  if constexpr (is_array<Target>) {
    require_interleavable<Target, Sources...>();
  } else {
    static_assert(!(is_array<Sources> || ...),
                  "lanewise: soa::interleave_from takes soas; use device_array::interleave_from to "
                  "make records from arrays, or the soa constructor to make them its columns.");
    static_assert(sizeof...(Sources) > 0 && sizeof...(Sources) <= max_interleaved_columns &&
                      ((is_array<Sources> || are_alike<Target, Sources>) && ...),
                  "lanewise: soa::interleave_from takes 1 to 32 soas of the target's own type.");
  }
  interleave(access::targets(destination), concatenate(access::ranges(sources)...));
}

template <class Source, class... Targets>
void deinterleave_array(const char* operation, const Source& source, Targets&&... destinations) {
  require_interleavable<Source, Targets...>();
  deinterleave(operation, concatenate(access::targets(std::forward<Targets>(destinations))...),
               access::ranges(source)[0]);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
