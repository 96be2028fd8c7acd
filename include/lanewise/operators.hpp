// The operators of `reduce`. With these, and arithmetic types, it needs no nvcc.
#pragma once

#include <cstdint>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/float_format.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// An unsigned type in which arithmetic on `Integer`s wraps, with no promotion to `int`.
template <class Integer>
using wrapping = std::conditional_t<
    (sizeof(Integer) <= sizeof(unsigned)), unsigned,
    std::conditional_t<(sizeof(Integer) <= sizeof(std::uint64_t)), std::uint64_t, uint128>>;

template <class A, class B>
constexpr bool are_halves = std::is_same_v<A, B> && is_half_precision<A>;

template <class A, class B>
constexpr bool are_packed_halves = std::is_same_v<A, B> && is_packed_halves<A>;

/// The greater of the two, or else the lesser, where −0 is less than +0 and a NaN beats both. It
/// looks at the bits, which flags such as `-ffast-math` leave alone.
template <bool Greater, class T>
LANEWISE_HOST_DEVICE T extreme(const T& a, const T& b) {
  if constexpr (is_any_of<T, float, double> || is_half_precision<T>) {
    using order = float_order<sizeof(T), infinity_bits<T>>;
    const auto of_a = order::key_of(&a);
    const auto of_b = order::key_of(&b);
    const bool b_wins = Greater ? of_a < of_b : of_b < of_a;
    return order::is_nan(of_b) || (b_wins && !order::is_nan(of_a)) ? b : a;
  } else {
    if constexpr (std::is_floating_point_v<T>) {  // Rounding keeps a NaN, and the sign of zero.
      const double rounded[] = {static_cast<double>(a), static_cast<double>(b)};
      using order = float_order<sizeof(double), infinity_bits<double>>;
      if (order::key_of(rounded) != order::key_of(rounded + 1) ||
          order::is_nan(order::key_of(rounded))) {
        const double chosen = extreme<Greater>(rounded[0], rounded[1]);
        return order::key_of(&chosen) == order::key_of(rounded) ? a : b;
      }
    }
    return (Greater ? a < b : b < a) ? b : a;
  }
}

}  // namespace detail

// Halves go by way of CUDA's functions, since a program may have turned their operators off.

/// Adds. Integers wrap.
struct plus {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    if constexpr (detail::are_halves<A, B>) {
      return __hadd(a, b);
    } else if constexpr (detail::are_packed_halves<A, B>) {
      return __hadd2(a, b);
    } else if constexpr (detail::is_any_integer<A> && detail::is_any_integer<B>) {
      using bits = detail::wrapping<decltype(a + b)>;
      return static_cast<decltype(a + b)>(static_cast<bits>(a) + static_cast<bits>(b));
    } else {
      return a + b;
    }
  }
};

/// Multiplies. Integers wrap.
struct multiplies {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    if constexpr (detail::are_halves<A, B>) {
      return __hmul(a, b);
    } else if constexpr (detail::are_packed_halves<A, B>) {
      return __hmul2(a, b);
    } else if constexpr (detail::is_any_integer<A> && detail::is_any_integer<B>) {
      using bits = detail::wrapping<decltype(a * b)>;
      return static_cast<decltype(a * b)>(static_cast<bits>(a) * static_cast<bits>(b));
    } else {
      return a * b;
    }
  }
};

/// Gives NaN if either operand is one, and takes −0 for less than +0.
struct minimum {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return detail::extreme<false, std::common_type_t<A, B>>(a, b);
  }
};

/// Gives NaN if either operand is one, and takes +0 for greater than −0.
struct maximum {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return detail::extreme<true, std::common_type_t<A, B>>(a, b);
  }
};

/// The bits that both have.
struct bit_and {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a & b;
  }
};

/// The bits that either has.
struct bit_or {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a | b;
  }
};

/// The bits that only one has.
struct bit_xor {
  /// Combines two values.
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a ^ b;
  }
};

LANEWISE_END_NAMESPACE
