// The operators of `reduce`. With these, and arithmetic types, it needs no nvcc.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/element.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
LANEWISE_HOST_DEVICE bool is_negative(const T& number) {
  const auto widened = convert<double>(number);
  return from_bytes<std::int64_t>(&widened) < 0;
}

/// The greater of the two, or else the lesser, where −0 is less than +0 and a NaN beats both.
template <bool Greater, class T>
LANEWISE_HOST_DEVICE T extreme(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T> || is_half_precision<T>) {
    if (a == b) {
      return is_negative(a) == Greater ? b : a;
    }
    if (!(b == b)) {  // NOLINT(misc-redundant-expression): true of a NaN.
      return b;
    }
  }
  return (Greater ? a < b : b < a) ? b : a;
}

}  // namespace detail

struct plus {
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a + b;
  }
};

struct multiplies {
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a * b;
  }
};

/// Gives NaN if either operand is one, and takes −0 for less than +0.
struct minimum {
  template <class A, class B>
  LANEWISE_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return detail::extreme<false, std::common_type_t<A, B>>(a, b);
  }
};

/// Gives NaN if either operand is one, and takes +0 for greater than −0.
struct maximum {
  template <class A, class B>
  LANEWISE_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return detail::extreme<true, std::common_type_t<A, B>>(a, b);
  }
};

struct bit_and {
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a & b;
  }
};

struct bit_or {
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a | b;
  }
};

struct bit_xor {
  template <class A, class B>
  LANEWISE_HOST_DEVICE constexpr auto operator()(const A& a, const B& b) const {
    return a ^ b;
  }
};

LANEWISE_END_NAMESPACE
