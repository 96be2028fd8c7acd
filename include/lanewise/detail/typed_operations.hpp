// Data movement between containers and views: checks the types, then erases them.
#pragma once

#include <array>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/element.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/record_probe.hpp>
#include <lanewise/tags.hpp>
#include <memory>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Target, class Source>
constexpr void require_alike() {
  static_assert(are_alike<Target, Source>,
                "lanewise: the source must be a container or view of the target's element types.");
}

/// The columns of `source`, which is to be read into a `Target`.
template <class Target, class Source>
auto source_ranges(const Source& source) {
  require_alike<Target, Source>();
  static_assert(is_contiguous<Source>,
                "lanewise: only copy_from and transform_from read a reversed view or a field.");
  return access::ranges(source);
}

template <class Target, class Source>
void copy_into(const char* operation, Target&& destination, const Source& source) {
  require_alike<Target, Source>();
  detail::copy(operation, access::targets(std::forward<Target>(destination)),
               access::ranges(source));
}

template <class Target, class... Ts>
void fill_with(const char* operation, Target&& destination, const Ts&... values) {
  const std::array<const void*, sizeof...(Ts)> addresses{std::addressof(values)...};
  fill(operation, access::targets(std::forward<Target>(destination)), addresses);
}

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

template <class Target, class... Sources>
void interleave_into(Target& destination, const Sources&... sources) {
  if constexpr (is_array<Target>) {
    const record_layout layout = layout_of<Target, Sources...>("interleave_from");
    interleave(access::targets(destination)[0], layout, concatenate(access::ranges(sources)...));
  } else {
    static_assert(!(is_array<Sources> || ...),
                  "lanewise: soa::interleave_from takes soas; use device_array::interleave_from to "
                  "make records from arrays, or the soa constructor to make them its columns.");
    static_assert(
        sizeof...(Sources) > 0 && sizeof...(Sources) <= max_interleaved_columns &&
            ((is_array<Sources> || (is_table<Sources> && are_alike<Target, Sources>)) && ...),
        "lanewise: soa::interleave_from takes 1 to 32 soas of the target's own type.");
    interleave_tables(access::targets(destination), concatenate(access::ranges(sources)...));
  }
}

template <class Source, class... Targets>
void deinterleave_array(const char* operation, const Source& source, Targets&&... destinations) {
  const record_layout layout = layout_of<Source, Targets...>(operation);
  deinterleave(operation, concatenate(access::targets(std::forward<Targets>(destinations))...),
               access::ranges(source)[0], layout);
}

template <class Types>
inline constexpr bool holds_positions = false;
template <class T>
inline constexpr bool holds_positions<type_list<T>> =
    std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class Array>
positions erase_positions(const Array& array, bool is_checked) {
  static_assert(is_array<Array> && holds_positions<column_types_of<Array>>,
                "lanewise: indices and offsets must be a device_array or device_span of 32- or "
                "64-bit integers.");
  return {access::ranges(array)[0], std::is_signed_v<typename Array::value_type>, is_checked};
}

template <class Array, class... Tags>
positions positions_of(const Array& array, Tags... /*tags*/) {
  static_assert((std::is_same_v<Tags, unchecked_t> && ...),
                "lanewise: only lanewise::unchecked may follow the indices or offsets.");
  return erase_positions(array, sizeof...(Tags) == 0);
}

template <class Target, class Source, class Indices, class... Tags>
void gather_into(Target& destination, const Source& source, const Indices& indices,
                 Tags... /*tags*/) {
  static_assert(
      (is_any_of<Tags, unchecked_t, random_order_t> && ...),
      "lanewise: only lanewise::unchecked and lanewise::random_order may follow the indices.");
  detail::gather(access::targets(destination), source_ranges<Target>(source),
                 erase_positions(indices, !is_any_of<unchecked_t, Tags...>),
                 is_any_of<random_order_t, Tags...>);
}

template <class Target, class Source, class Indices, class... Tags>
void pack_into(Target& destination, const Source& source, const Indices& indices, Tags... tags) {
  const record_layout layout = layout_of<Target, Source>("pack_from");
  pack(access::targets(destination)[0], layout, access::ranges(source),
       positions_of(indices, tags...));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
