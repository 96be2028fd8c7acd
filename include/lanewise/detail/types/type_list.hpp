// Lists of types, and how an operand lays its elements out.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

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

enum class layout : unsigned char { none, array, table };

/// How an operand's elements lie, from the easiest to read to the hardest.
enum class input_form : unsigned char { plain, reversed, field };

}  // namespace detail
LANEWISE_END_NAMESPACE
