// Whether a record type is made of given columns' types. C++ cannot list a struct's members, so
// this asks which initialisers the struct takes. containers/record_probe.hpp then checks where they
// land.
#pragma once

#include <array>
#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Initialises a member of type `T`, and of no type that `T` merely converts to. A member that is a
/// struct or an array of other types takes one of these for each of its own parts.
template <class T>
struct exactly {
  template <class Member, std::enable_if_t<std::is_same_v<Member, T>, int> = 0>
  operator Member() const;
};

/// Initialises one member of any type, a whole struct too. The parameter only serves to make one
/// for each type of a pack.
template <class = void>
struct any_member {
  template <class Member>
  operator Member() const;
};

template <class Record, class Initialisers, class = void>
inline constexpr bool takes = false;
template <class Record, class... Initialisers>
inline constexpr bool
    takes<Record, type_list<Initialisers...>, std::void_t<decltype(Record{Initialisers{}...})>> =
        true;

/// Where a plain struct puts members of these types.
template <class... Ts>
inline constexpr std::array<std::size_t, sizeof...(Ts)> member_offsets = [] {
  std::size_t end = 0;
  return std::array<std::size_t, sizeof...(Ts)>{
      ((end = round_up(end, alignof(Ts)) + sizeof(Ts)) - sizeof(Ts))...};
}();

template <std::size_t Index, class... Ts>
inline constexpr std::size_t member_offset = member_offsets<Ts...>[Index];

/// Whether `cuda::std::get` takes it apart.
template <class T, class = void>
inline constexpr bool is_tuple = false;
template <class T>
inline constexpr bool is_tuple<T, std::void_t<decltype(cuda::std::tuple_size<T>::value)>> = true;

/// Whether the record takes these types and no more, and is as large as they make it.
template <class Record, class... Ts>
constexpr bool takes_only(type_list<Ts...> /*types*/) {
  constexpr std::size_t sizes[] = {sizeof(Ts)...};
  constexpr std::size_t end = member_offsets<Ts...>.back() + sizes[sizeof...(Ts) - 1];
  std::size_t used = 0;
  for (const std::size_t size : sizes) {
    used += size;
  }
  if constexpr (takes<Record, type_list<exactly<Ts>...>> &&
                sizeof(Record) == round_up(end, alignof(Record))) {
    return sizeof(Record) == used ||  // Or else a further member could lie in the padding.
           (std::is_aggregate_v<Record> && !takes<Record, type_list<exactly<Ts>..., any_member<>>>);
  }
  return false;
}

/// The most elements that a record's C arrays may have, since each is an initialiser.
inline constexpr std::size_t max_array_elements = 1024;

/// A column's type as a list or, for a `std::array`, its elements' types one by one.
template <class T, class = void>
struct unrolled {
  using types = type_list<T>;
};
template <class T, std::size_t Size>
struct unrolled<std::array<T, Size>, std::enable_if_t<(Size > 1 && Size <= max_array_elements)>> {
  using types = decltype(typename unrolled<std::array<T, Size / 2>>::types{} +
                         typename unrolled<std::array<T, Size - Size / 2>>::types{});
};
template <class T>
struct unrolled<std::array<T, 1>> : unrolled<T> {};

/// The types that initialise a `Record` of these columns, or none if it is no such record.
template <class Record, class... Ts>
constexpr auto initialisers_of() {
  constexpr bool has_padding = sizeof(Record) != (sizeof(Ts) + ...);
  if constexpr (takes_only<Record>(type_list<Ts...>{})) {
    // With padding, a nested struct may lay its members out otherwise.
    return std::conditional_t<!has_padding || takes<Record, type_list<any_member<Ts>...>>,
                              type_list<Ts...>, type_list<>>{};
  } else if constexpr (std::is_aggregate_v<Record>) {
    using elements = decltype((typename unrolled<Ts>::types{} + ...));
    return std::conditional_t<takes_only<Record>(elements{}), elements, type_list<>>{};
  } else {
    return type_list<>{};
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
