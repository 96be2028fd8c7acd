// Where one member of a record lies.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/bytes.hpp>
#include <memory>
#include <optional>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct std_array_of {
  using type = T;
};
template <class T, std::size_t Size>
struct std_array_of<T[Size]> {
  using array = std::array<typename std_array_of<std::remove_const_t<T>>::type, Size>;
  using type = std::conditional_t<std::is_const_v<T>, const array, array>;
};

/// `T`, or the `std::array` with the same bytes if it is a C array.
template <class T>
using as_std_array = typename std_array_of<T>::type;

/// The column of one member of `records`, which hold `T`s.
template <class T, class Member, class Record>
range member_range(const range& records, Member Record::* member) {
  static_assert(
      std::is_object_v<Member> && (std::is_same_v<Record, T> || std::is_base_of_v<Record, T>),
      "lanewise: field takes a data member of the elements.");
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
