// Whether a kernel can run a user's function on given types. Where it cannot, one sentence says
// why, and the caller compiles nothing more.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Sees into arrays, complex numbers, tuples and their like, but not into a plain struct.
template <class T>
inline constexpr bool holds_long_double = std::is_same_v<T, long double>;
template <template <class...> class Holder, class... Ts>
inline constexpr bool holds_long_double<Holder<Ts...>> =
    (holds_long_double<Ts> || ...) && alignof(Holder<Ts...>) >= alignof(long double);
template <template <class, std::size_t> class Array, class T, std::size_t Size>
inline constexpr bool holds_long_double<Array<T, Size>> =
    holds_long_double<T> && alignof(Array<T, Size>) >= alignof(long double);

template <class... Ts>
constexpr bool can_compute_in() {
  constexpr bool can = has_long_double || !(holds_long_double<std::decay_t<Ts>> || ...);
  static_assert(can, "lanewise: a GPU cannot compute in long double; use double, or exact_sum.");
  return can;
}

/// A template, so that a `static_assert` on it fails only where it is used.
template <class>
constexpr bool compiles_kernels = LANEWISE_COMPILES_KERNELS != 0;

template <class Function>
constexpr bool can_launch() {
  static_assert(
      compiles_kernels<Function>,
      "lanewise: an operation with your own function or type needs a file that nvcc compiles.");
  return compiles_kernels<Function>;
}

/// Whether this file can have a kernel call `Function` on a row of these references.
template <class Function, class... Row>
constexpr bool can_call_on_rows() {
  if constexpr (std::is_invocable_v<Function&, Row...>) {
    if constexpr (can_compute_in<std::invoke_result_t<Function&, Row...>, Row...>()) {
      return can_launch<Function>();
    }
  } else {
    static_assert(std::is_invocable_v<Function&, Row...>,
                  "lanewise: the function must take one argument for each column, in their order.");
  }
  return false;
}

/// The same for the operator of a reduction.
template <class Op, class Total>
constexpr bool can_fold_with() {
  if constexpr (std::is_invocable_v<Op&, Total&, Total&>) {
    return can_launch<Op>();
  } else {
    static_assert(std::is_invocable_v<Op&, Total&, Total&>,
                  "lanewise: the operator must take two values of init's type.");
    return false;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
