// Checks the types of the keys, bins and tags that say where rows go, and then erases them.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/sorting.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Keeps a count of bins from being taken for a tag.
template <class... Tags>
using if_tags = std::enable_if_t<(std::is_empty_v<Tags> && ...), int>;

template <class... Tags>
constexpr order_options order_options_of() {
  static_assert((is_any_of<Tags, unchecked_t, random_order_t, low_memory_t> && ...),
                "lanewise: only lanewise::unchecked, lanewise::random_order and "
                "lanewise::low_memory may follow the order or the keys.");
  return {!is_any_of<unchecked_t, Tags...>, is_any_of<random_order_t, Tags...>,
          is_any_of<low_memory_t, Tags...>};
}

/// The same for a gather or a scatter.
template <class... Tags>
constexpr order_options index_options_of() {
  static_assert(
      (is_any_of<Tags, unchecked_t, random_order_t> && ...),
      "lanewise: only lanewise::unchecked and lanewise::random_order may follow the indices.");
  return {!is_any_of<unchecked_t, Tags...>, is_any_of<random_order_t, Tags...>, false};
}

template <class Array>
position_target position_target_of(Array&& array) {
  using plain = std::remove_reference_t<Array>;
  const bool is_signed = erase_positions<plain>(array, false).is_signed;
  return {access::targets(std::forward<Array>(array))[0], is_signed};
}

/// An enum sorts as its underlying type.
template <class Key>
constexpr scalar_kind kind_of_key() {
  if constexpr (std::is_enum_v<Key>) {
    return scalar_type_of<std::underlying_type_t<Key>>().kind;
  } else {
    return scalar_type_of<Key>().kind;
  }
}

template <class Types>
inline constexpr scalar_kind kind_of_column = scalar_kind::none;
template <class T>
inline constexpr scalar_kind kind_of_column<type_list<T>> = kind_of_key<T>();

template <class Keys>
sort_keys keys_of(const Keys& keys) {
  constexpr scalar_kind kind = kind_of_column<column_types_of<Keys>>;
  static_assert(traits_of<Keys>::kind == layout::array && kind != scalar_kind::none,
                "lanewise: keys must be one column of numbers or enums, of at most 64 bits.");
  return {access::ranges(keys)[0], kind};
}

template <class Keys, class Offsets>
sort_bins bins_of(std::size_t count, Offsets&& offsets) {
  static_assert(kind_of_column<column_types_of<Keys>> <= scalar_kind::signed_integer,
                "lanewise: keys that name bins must be integers or enums.");
  return {count, position_target_of(std::forward<Offsets>(offsets))};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
