// The arithmetic types that reductions know, and which of them can hold which.
#pragma once

#include <cstdint>
#include <lanewise/detail/element.hpp>
#include <lanewise/detail/reduce_job.hpp>
#include <limits>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
constexpr scalar_type scalar_type_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return {scalar_kind::boolean, 1};
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
    return {std::is_signed_v<T> ? scalar_kind::signed_integer : scalar_kind::unsigned_integer,
            sizeof(T)};
  } else if constexpr (is_any_of<T, float, double>) {
    return {scalar_kind::floating, sizeof(T)};
  } else if constexpr (is_half_precision<T>) {
    return {std::is_same_v<T, __half> ? scalar_kind::half : scalar_kind::bfloat16, sizeof(T)};
  } else {
    return {scalar_kind::none, sizeof(T)};
  }
}

template <class T>
constexpr bool is_scalar = scalar_type_of<T>().kind != scalar_kind::none;

template <class T>
constexpr bool is_integer = is_scalar<T> && std::is_integral_v<T>;

/// The type that `reduce()` adds `T`s up in.
template <class T>
using sum_type =
    std::conditional_t<is_integer<T>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<is_half_precision<T>, float, T>>;

/// Whether some value of the number type `From` is no value of the number type `To`.
template <class From, class To>
LANEWISE_HOST_DEVICE constexpr bool narrows() {
  constexpr bool are_numbers = (std::is_arithmetic_v<From> || is_half_precision<From>) &&
                               (std::is_arithmetic_v<To> || is_half_precision<To>);
  if constexpr (!are_numbers || std::is_same_v<From, To>) {
    return false;
  } else if constexpr (is_half_precision<To>) {
    return sizeof(From) > 1;
  } else if constexpr (is_half_precision<From>) {
    return std::is_integral_v<To>;
  } else {
    return (std::is_floating_point_v<From> && std::is_integral_v<To>) ||
           (std::is_signed_v<From> && !std::is_signed_v<To>) ||
           std::numeric_limits<From>::digits > std::numeric_limits<To>::digits;
  }
}

template <class Element, class Init>
constexpr void require_no_narrowing() {
  static_assert(!narrows<Element, Init>(),
                "lanewise: init's type cannot hold every element; write it in a type that can, "
                "such as 0.0 or std::int64_t{0}.");
}

}  // namespace detail
LANEWISE_END_NAMESPACE
