// Whether a kernel can run a user's function on given types. Where it cannot, one sentence says
// why, and the caller compiles nothing more.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <lanewise/detail/types/long_double.hpp>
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
    if constexpr (can_compute_in<Function, call_result<Function, Row...>, Row...>()) {
      return can_launch<Function>();
    }
  } else if constexpr (can_call<Function, std::remove_const_t<std::remove_reference_t<Row>>...>) {
    static_assert(can_call<Function, Row...>,
                  "lanewise: here the function may only read its arguments; take them by value or "
                  "by const reference.");
  } else {
    static_assert(can_call<Function, Row...>,
                  "lanewise: the function must take one argument for each column, of its type and "
                  "in their order.");
  }
  return false;
}

/// The same for the operator of a reduction.
template <class Op, class Total>
constexpr bool can_fold_with() {
  if constexpr (can_call<Op, Total, Total>) {
    return can_compute_in<Op>() && can_launch<Op>();
  } else {
    static_assert(can_call<Op, Total, Total>,
                  "lanewise: the operator must take two values of init's type.");
    return false;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
