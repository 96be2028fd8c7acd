// Refuses `long double` in a kernel. A GPU takes it for a `double`, and so also misplaces the
// members that follow one in a struct.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
constexpr bool has_long_double_member();

/// Sees into aggregates, and into complex numbers, tuples and their like.
template <class T>
inline constexpr bool holds_long_double = has_long_double_member<T>();

/// A type that only names `long double`, as an iterator does, is not aligned for one.
template <class T>
struct has_room_for_long_double : std::bool_constant<alignof(T) >= alignof(long double)> {};

template <class T, class = void>
inline constexpr bool is_complete_class = false;
template <class T>
inline constexpr bool is_complete_class<T, std::void_t<int T::*, decltype(sizeof(T))>> = true;

template <class... Ts>
struct any_holds_long_double
    : std::bool_constant<(holds_long_double<std::remove_cv_t<Ts>> || ...)> {};

template <template <class...> class Holder, class... Ts>
inline constexpr bool holds_long_double<Holder<Ts...>> =
    has_long_double_member<Holder<Ts...>>() ||
    std::conjunction_v<has_room_for_long_double<Holder<Ts...>>, any_holds_long_double<Ts...>>;
template <template <class, std::size_t> class Array, class T, std::size_t Size>
inline constexpr bool holds_long_double<Array<T, Size>> =
    std::conjunction_v<has_room_for_long_double<Array<T, Size>>, any_holds_long_double<T>>;

/// Initialises any one member or, unless `TakesAll`, any that holds no `long double`.
template <bool TakesAll>
struct member_probe {
  template <class Member, std::enable_if_t<TakesAll || !holds_long_double<Member>, int> = 0>
  operator Member() const;
  template <class Member, std::enable_if_t<!TakesAll && holds_long_double<Member>, long> = 0>
  operator Member() const = delete;
};

template <class T, bool TakesAll, class Positions, class = void>
inline constexpr bool takes_probes = false;
template <class T, bool TakesAll, std::size_t... Is>
inline constexpr bool
    takes_probes<T, TakesAll, std::index_sequence<Is...>,
                 std::void_t<decltype(T{(static_cast<void>(Is), member_probe<TakesAll>{})...})>> =
        true;

/// The most initialisers that the aggregate takes, from `Least` to `Most`. Each element of a C
/// array counts.
template <class T, std::size_t Least, std::size_t Most>
constexpr std::size_t initialiser_count() {
  constexpr std::size_t middle = Least + (Most - Least + 1) / 2;
  if constexpr (Least == Most) {
    return Least;
  } else if constexpr (takes_probes<T, true, std::make_index_sequence<middle>>) {
    return initialiser_count<T, middle, Most>();
  } else {
    return initialiser_count<T, Least, middle - 1>();
  }
}

template <class T>
constexpr bool has_long_double_member() {
  if constexpr (is_complete_class<T>) {
    if constexpr (std::is_aggregate_v<T> && sizeof(T) >= sizeof(long double)) {
      constexpr std::size_t most = sizeof(T) < 2048 ? sizeof(T) : 2048;
      using all = std::make_index_sequence<initialiser_count<T, 0, most>()>;
      return takes_probes<T, true, all> && !takes_probes<T, false, all>;
    }
  }
  return std::is_same_v<T, long double>;
}

template <class... Ts>
LANEWISE_HOST_DEVICE constexpr bool can_compute_in() {
  if constexpr (has_long_double) {
    return true;
  } else {
    constexpr bool can = !any_holds_long_double<std::decay_t<Ts>...>::value;
    static_assert(can, "lanewise: a GPU cannot compute in long double; use double, or exact_sum.");
    return can;
  }
}

/// For a view's `[]`.
template <class T>
LANEWISE_HOST_DEVICE constexpr void require_readable() {
  if constexpr (is_on_gpu) {
    can_compute_in<T>();
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
