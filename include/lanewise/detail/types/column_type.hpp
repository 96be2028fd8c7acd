// What is left of a column's type at run time.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/types/scalar.hpp>
#include <lanewise/detail/types/type_list.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct column_type {
  std::size_t bytes;
  scalar_kind kind;
  int digits;
  bool is_complex;
};

template <class... Ts>
constexpr std::array<column_type, sizeof...(Ts)> erase_types(type_list<Ts...> /*types*/) {
  return {
      column_type{sizeof(Ts), scalar_type_of<Ts>().kind, range_of<Ts>().digits, is_complex<Ts>}...};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
