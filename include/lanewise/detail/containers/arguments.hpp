// Checks the types of the arguments that many operations take, and then erases them.
#pragma once

#include <array>
#include <lanewise/detail/abi/sets.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>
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

/// The columns of an operand that is to change its size.
template <class Operand>
auto owned_targets(Operand&& operand) {
  static_assert(traits_of<Operand>::owns || is_set<Operand>,
                "lanewise: a view cannot change its size.");
  auto columns = access::targets(std::forward<Operand>(operand));
  if constexpr (is_set<Operand>) {
    require_owners(columns);
  }
  return columns;
}

/// The columns of an operand that gets as many rows as a selection chooses.
template <class Operand>
auto selected_targets(Operand&& operand) {
  if constexpr (is_set<Operand>) {
    access::require_one_kind(operand);
  }
  return access::targets(std::forward<Operand>(operand));
}

template <class Operand>
list<const column_type> types_of([[maybe_unused]] const Operand& operand) {
  if constexpr (is_set<Operand>) {
    return access::types(operand);
  } else {
    static constexpr auto types = erase_types(column_types_of<Operand>{});
    return types;
  }
}

/// The columns of `source`, at any pitch, which is to be read into `target`.
template <class Target, class Source>
auto alike_ranges([[maybe_unused]] const Target& target, const Source& source) {
  if constexpr (is_set<Target> || is_set<Source>) {
    static_assert(is_set<Source> || traits_of<Source>::kind != layout::none,
                  "lanewise: the source must be a container, a view or a column_set.");
    auto columns = access::ranges(source);
    require_equal_types(types_of(target), types_of(source));
    return columns;
  } else {
    require_alike<Target, Source>();
    return access::ranges(source);
  }
}

/// The same, for an operation that needs them contiguous.
template <class Target, class Source>
auto source_ranges(const Target& target, const Source& source) {
  static_assert(is_contiguous<Source>,
                "lanewise: this operation cannot read a field or a reversed view; copy it into a "
                "container first.");
  return alike_ranges(target, source);
}

/// One value for each column, as `fill` takes them.
template <class... Ts>
std::array<const void*, sizeof...(Ts)> addresses_of(const Ts&... values) {
  return {std::addressof(values)...};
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

}  // namespace detail
LANEWISE_END_NAMESPACE
