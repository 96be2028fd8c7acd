// Lists of types, and how an operand lays its elements out.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class... Ts>
struct type_list {
  static constexpr std::size_t size = sizeof...(Ts);
};

template <class... As, class... Bs>
type_list<As..., Bs...> operator+(type_list<As...>, type_list<Bs...>);

/// Calls `use` with a value of the one of `Ts` that has that size.
template <class... Ts, class Use>
void with_type_of_size(std::size_t bytes, Use use) {
  ((bytes == sizeof(Ts) ? use(Ts{}) : void()), ...);
}

template <class T>
constexpr bool is_scoped_enum = std::is_enum_v<T> && !std::is_convertible_v<T, std::size_t>;

/// Admits columns' names if one is of an `enum class`. Anything else converts to an index.
template <auto... Names>
using if_scoped = std::enable_if_t<(is_scoped_enum<decltype(Names)> || ...), int>;

enum class layout : unsigned char { none, array, table };

/// How an operand's elements lie, from the easiest to read to the hardest.
enum class input_form : unsigned char { plain, reversed, field };

}  // namespace detail
LANEWISE_END_NAMESPACE
