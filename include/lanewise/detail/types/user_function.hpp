// Whether a kernel can run a user's function on given types. Where it cannot, one sentence says
// why, and the caller compiles nothing more.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Unlike `std::invoke_result`, it sees a call operator that only the GPU has under any compiler.
template <class Function, class... Arguments>
LANEWISE_HOST_DEVICE auto try_call(int /*preferred*/, Function& function, Arguments&... arguments)
    -> decltype(function(arguments...));

struct no_such_call {};

template <class... Any>
LANEWISE_HOST_DEVICE no_such_call try_call(long /*otherwise*/, Any&... any);

/// What `Function` returns for those references.
template <class Function, class... Arguments>
using call_result = std::decay_t<decltype(detail::try_call(0, std::declval<Function&>(),
                                                           std::declval<Arguments&>()...))>;

template <class Function, class... Arguments>
constexpr bool can_call = !std::is_same_v<call_result<Function, Arguments...>, no_such_call>;

/// A type that only names `long double`, as an iterator does, is not aligned for one.
template <class T>
struct has_room_for_long_double : std::bool_constant<alignof(T) >= alignof(long double)> {};

/// Sees into arrays, complex numbers, tuples and their like, but not into a plain struct.
template <class T>
inline constexpr bool holds_long_double = std::is_same_v<T, long double>;
template <template <class...> class Holder, class... Ts>
inline constexpr bool holds_long_double<Holder<Ts...>> =
    std::conjunction_v<std::bool_constant<(holds_long_double<Ts> || ...)>,
                       has_room_for_long_double<Holder<Ts...>>>;
template <template <class, std::size_t> class Array, class T, std::size_t Size>
inline constexpr bool holds_long_double<Array<T, Size>> =
    std::conjunction_v<std::bool_constant<holds_long_double<T>>,
                       has_room_for_long_double<Array<T, Size>>>;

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
  if constexpr (can_call<Function, Row...>) {
    if constexpr (can_compute_in<call_result<Function, Row...>, Row...>()) {
      return can_launch<Function>();
    }
  } else {
    static_assert(can_call<Function, Row...>,
                  "lanewise: the function must take one argument for each column, in their order.");
  }
  return false;
}

/// The same for the operator of a reduction.
template <class Op, class Total>
constexpr bool can_fold_with() {
  if constexpr (can_call<Op, Total, Total>) {
    return can_launch<Op>();
  } else {
    static_assert(can_call<Op, Total, Total>,
                  "lanewise: the operator must take two values of init's type.");
    return false;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
