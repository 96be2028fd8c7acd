// The arithmetic types that reductions know, and which of them can hold which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/types/element.hpp>
#include <limits>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

enum class scalar_kind : unsigned char {
  none,
  boolean,
  unsigned_integer,
  signed_integer,
  half,
  bfloat16,
  floating
};

struct scalar_type {
  scalar_kind kind;
  std::size_t bytes;
};

enum class operator_kind : unsigned char {
  none,
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor
};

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

/// What a number type can hold. `digits` is 0 for any other type.
struct number_range {
  int digits = 0;
  int max_exponent = 0;  ///< 0 for an integer.
  bool is_signed = false;
};

template <class T, class = void>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool
    is_complex<T, std::void_t<typename T::value_type, decltype(std::declval<const T&>().imag())>> =
        true;

template <class Enum, class = void>
inline constexpr bool has_fixed_type = false;
template <class Enum>
inline constexpr bool
    has_fixed_type<Enum, std::void_t<decltype(Enum{std::underlying_type_t<Enum>{}})>> = true;

template <class T>
LANEWISE_HOST_DEVICE constexpr number_range range_of() {
  if constexpr (is_half_precision<T>) {
    return std::is_same_v<T, __half> ? number_range{11, 16, true} : number_range{8, 128, true};
  } else if constexpr (is_any_of<T, int128, uint128>) {
    return std::is_same_v<T, int128> ? number_range{127, 0, true} : number_range{128, 0, false};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {std::numeric_limits<T>::digits, std::numeric_limits<T>::max_exponent,
            std::is_signed_v<T>};
  } else if constexpr (is_complex<T>) {
    return range_of<typename T::value_type>();
  } else if constexpr (!std::is_enum_v<T>) {
    return {};
  } else if constexpr (has_fixed_type<T>) {
    return range_of<std::underlying_type_t<T>>();
  } else {  // Of a plain enum C++ tells only whether `int` holds its values.
    using promoted = decltype(+std::declval<T>());
    return std::is_same_v<promoted, int> ? number_range{} : range_of<promoted>();
  }
}

/// Whether some value of the number type `From` is no value of the number type `To`.
template <class From, class To>
LANEWISE_HOST_DEVICE constexpr bool narrows() {
  constexpr number_range from = range_of<From>();
  constexpr number_range to = range_of<To>();
  return from.digits > 0 && to.digits > 0 &&
         (from.digits > to.digits || from.max_exponent > to.max_exponent ||
          (from.is_signed && !to.is_signed));
}

template <class Element, class Init>
constexpr void require_no_narrowing() {
  static_assert(!narrows<Element, Init>(),
                "lanewise: init's type cannot hold every element; write it in a type that can, "
                "such as 0.0 or std::int64_t{0}.");
}

}  // namespace detail
LANEWISE_END_NAMESPACE
