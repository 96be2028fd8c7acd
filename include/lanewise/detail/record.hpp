// Whether a record type is made of given columns' types.
#pragma once

#include <lanewise/detail/access.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Initialises a member of type `T`, and of no type that `T` merely converts to.
template <class T>
struct exactly {
  template <class Member, std::enable_if_t<std::is_same_v<Member, T>, int> = 0>
  operator Member() const;
};

template <class Record, class Columns, class = void>
inline constexpr bool starts_with_members = false;
template <class Record, class... Ts>
inline constexpr bool
    starts_with_members<Record, type_list<Ts...>, std::void_t<decltype(Record{exactly<Ts>{}...})>> =
        true;

/// Members of one type leave no padding, so an equal size rules out any further member.
template <class Record, class... Ts>
constexpr bool is_record_of =
    sizeof(Record) == (sizeof(Ts) + ...) && starts_with_members<Record, type_list<Ts...>>;

}  // namespace detail
LANEWISE_END_NAMESPACE
