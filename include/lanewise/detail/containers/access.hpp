// The bridge from the typed containers and views to their untyped columns.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

template <class T>
class device_array;
template <class T>
class device_span;
template <class... Ts>
class soa;
template <class... Ts>
class soa_span;
template <class T>
class field_span;
template <class View>
class reversed_view;
class column_set;

namespace detail {

template <layout Layout, bool Owns, class... Ts>
struct operand_traits {
  using column_types = type_list<std::remove_const_t<Ts>...>;
  static constexpr layout kind = Layout;
  static constexpr bool owns = Owns;
  static constexpr bool is_writable = (!std::is_const_v<Ts> && ...);
  static constexpr bool is_reversed = false;
  static constexpr bool is_field = false;
};

template <class T>
struct field_traits : operand_traits<layout::array, false, T> {
  static constexpr bool is_field = true;
};

template <class Traits>
struct reversed_traits : Traits {
  static constexpr bool is_reversed = true;
};

// Overloads rather than specialisations, so that a user's derived class counts as its base.
template <class T>
operand_traits<layout::array, true, T> traits_for(const device_array<T>*);
template <class T>
operand_traits<layout::array, false, T> traits_for(const device_span<T>*);
template <class... Ts>
operand_traits<layout::table, true, Ts...> traits_for(const soa<Ts...>*);
template <class... Ts>
operand_traits<layout::table, false, Ts...> traits_for(const soa_span<Ts...>*);
template <class T>
field_traits<T> traits_for(const field_span<T>*);
template <class View>
reversed_traits<decltype(traits_for(std::declval<View*>()))> traits_for(const reversed_view<View>*);
operand_traits<layout::none, false> traits_for(const void*);

template <class Operand>
using traits_of = decltype(traits_for(std::declval<std::remove_reference_t<Operand>*>()));

template <class Operand>
using column_types_of = typename traits_of<Operand>::column_types;

template <class Operand>
constexpr input_form form_of = traits_of<Operand>::is_field      ? input_form::field
                               : traits_of<Operand>::is_reversed ? input_form::reversed
                                                                 : input_form::plain;

/// Whether its elements lie side by side and in order, as most operations need.
template <class Operand>
constexpr bool is_contiguous = form_of<Operand> == input_form::plain;

template <class Operand>
constexpr bool is_array = traits_of<Operand>::kind == layout::array && is_contiguous<Operand>;

template <class Operand>
constexpr bool is_table = traits_of<Operand>::kind == layout::table && is_contiguous<Operand>;

/// A set has no traits, since it learns its columns at run time.
template <class Operand>
constexpr bool is_set = std::is_convertible_v<std::remove_reference_t<Operand>*, const column_set*>;

template <class Operand>
constexpr bool has_columns = is_array<Operand> || is_table<Operand> || is_set<Operand>;

template <class A, class B>
constexpr bool are_alike = traits_of<A>::kind == traits_of<B>::kind &&
                           std::is_same_v<column_types_of<A>, column_types_of<B>>;

/// The friend of every container and view.
struct access {
  template <class Operand>
  static auto ranges(const Operand& operand) {
    return operand.ranges();
  }

  template <class Operand>
  static auto targets(Operand&& operand) {
    using traits = traits_of<Operand>;
    static_assert(!traits::is_reversed,
                  "lanewise: a reversed view cannot be an operation's target.");
    static_assert(traits::is_writable, "lanewise: a view of const elements cannot be written to.");
    static_assert(!traits::owns || (std::is_lvalue_reference_v<Operand> &&
                                    !std::is_const_v<std::remove_reference_t<Operand>>),
                  "lanewise: a const or temporary container cannot be written to.");
    return operand.targets();
  }

  template <class Set>
  static const auto& types(const Set& set) {
    return set.types_;
  }

  template <class Set>
  static void require_one_kind(const Set& set) {
    set.require_one_kind();
  }

  template <class Grid>
  static auto shape(const Grid& grid) {
    return grid.shape_.in_three_dimensions();
  }

  template <class Grid>
  static auto copies(const Grid& grid) {
    return grid.copies();
  }

  /// The `population_ref` of a population.
  template <class Population>
  static auto ref(const Population& rows) {
    return rows.ref();
  }

  /// The `list_source` of a `ragged` that has these columns.
  template <class Source, class Lists>
  static Source source(const Lists& lists, list<const range> columns) {
    return {columns, lists.entries_.buffers_[0], lists.has_long_list_};
  }

  /// An empty container for a result that is to be like `operand`.
  template <class Operand>
  static auto empty_like(const Operand& operand) {
    return operand.empty_like();
  }

  /// Calls a private constructor.
  template <class Type, class... Arguments>
  static Type make(Arguments&&... arguments) {
    return Type(access{}, std::forward<Arguments>(arguments)...);
  }
};

// These take the `this` of one of the bases in operations/, whose container or view is a `Self`.

template <class Self, class Base>
auto& whole(Base* base) {
  return static_cast<std::conditional_t<std::is_const_v<Base>, const Self, Self>&>(*base);
}

template <class Self, class Base>
auto ranges_of(const Base* base) {
  return access::ranges(whole<Self>(base));
}

/// A container among these takes the size of the result.
template <class Self, class Base>
auto targets_of(Base* base) {
  return access::targets(whole<Self>(base));
}

/// These keep their size.
template <class Self, class Base>
auto fixed_targets_of(Base* base) {
  auto columns = targets_of<Self>(base);
  for (target& column : columns) {
    column.owner = nullptr;
  }
  return columns;
}

/// The arrays' items, one array after another.
template <class Item, std::size_t... Sizes>
std::array<Item, (Sizes + ...)> concatenate(const std::array<Item, Sizes>&... arrays) {
  std::array<Item, (Sizes + ...)> all{};
  std::size_t next = 0;
  for (const list<const Item> items : {list<const Item>(arrays)...}) {
    for (const Item& item : items) {
      all[next++] = item;
    }
  }
  return all;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
