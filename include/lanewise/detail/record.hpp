// Whether a record type is made of given columns' types, and where its members lie.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/range.hpp>
#include <memory>
#include <optional>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Initialises a member of type `T`, and of no type that `T` merely converts to.
template <class T>
struct exactly {
  template <class Member, std::enable_if_t<std::is_same_v<Member, T>, int> = 0>
  operator Member() const;
};

/// Initialises one whole member, even a struct, which `exactly` would enter.
template <class /*InPlaceOf*/ = void>
struct anything {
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
  return std::array{((end = round_up(end, alignof(Ts)) + sizeof(Ts)) - sizeof(Ts))...};
}();

template <class Record, class... Ts>
constexpr bool is_record_of() {
  constexpr std::size_t sizes[] = {sizeof(Ts)...};
  constexpr std::size_t end = member_offsets<Ts...>.back() + sizes[sizeof...(Ts) - 1];
  if constexpr (!takes<Record, type_list<exactly<Ts>...>> ||
                sizeof(Record) != round_up(end, alignof(Record))) {
    return false;
  } else if constexpr (sizeof(Record) == (sizeof(Ts) + ...)) {
    return true;
  } else {  // Padding could hide a further member, or the other layout of a nested struct.
    return std::is_aggregate_v<Record> && takes<Record, type_list<anything<Ts>...>> &&
           !takes<Record, type_list<exactly<Ts>..., anything<>>>;
  }
}

/// The column of one member of `records`, which hold `T`s.
template <class T, class Member, class Record>
range member_range(const range& records, Member Record::* member) {
  static_assert(std::is_object_v<Member> && !std::is_array_v<Member> &&
                    (std::is_same_v<Record, T> || std::is_base_of_v<Record, T>),
                "lanewise: field takes a data member of the elements, and not a C array.");
  static const uninitialized<T> probe;
  std::optional<std::size_t> offset;
  if (member != nullptr) {
    offset = reinterpret_cast<const std::byte*>(std::addressof(probe.value.*member)) -
             reinterpret_cast<const std::byte*>(&probe);
  }
  return member_range(records, offset, sizeof(Member), alignof(Member));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
