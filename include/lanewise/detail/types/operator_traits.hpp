// Recognises the library's operators, and their twins in other libraries.
#pragma once

#include <thrust/functional.h>
#include <thrust/version.h>

#include <cuda/std/functional>
#include <functional>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <lanewise/operators.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A twin made for another type than the total's would convert its operands, so it does not count.
template <class Op, class Total, template <class> class... Twins>
constexpr bool is_twin = (is_any_of<Op, Twins<void>, Twins<Total>> || ...);

// From CCCL 3, Thrust's operators are deprecated aliases of libcu++'s.
#if THRUST_MAJOR_VERSION < 3
#define LANEWISE_TWINS(name) std::name, cuda::std::name, thrust::name
#else
#define LANEWISE_TWINS(name) std::name, cuda::std::name
#endif

/// The library's twin of `op` if it has one, or else `op`.
template <class Total, class Op>
auto own_operator(const Op& op) {
  if constexpr (is_twin<Op, Total, LANEWISE_TWINS(plus)>) {
    return plus{};
  } else if constexpr (is_twin<Op, Total, LANEWISE_TWINS(multiplies)>) {
    return multiplies{};
  } else if constexpr (is_twin<Op, Total, LANEWISE_TWINS(bit_and)>) {
    return bit_and{};
  } else if constexpr (is_twin<Op, Total, LANEWISE_TWINS(bit_or)>) {
    return bit_or{};
  } else if constexpr (is_twin<Op, Total, LANEWISE_TWINS(bit_xor)>) {
    return bit_xor{};
  } else {
    return op;
  }
}

template <class Op, class T>
constexpr bool is_less = is_twin<Op, T, LANEWISE_TWINS(less)>;

template <class Op, class T>
constexpr bool is_greater = is_twin<Op, T, LANEWISE_TWINS(greater)>;

template <class Op, class T>
constexpr bool is_not =
    is_twin<Op, T, LANEWISE_TWINS(logical_not)> || is_twin<Op, bool, LANEWISE_TWINS(logical_not)>;

#undef LANEWISE_TWINS

template <class Total, class Op>
using own_operator_t = decltype(own_operator<Total>(std::declval<const Op&>()));

template <class Op>
inline constexpr operator_kind kind_of = operator_kind::none;
template <>
inline constexpr operator_kind kind_of<plus> = operator_kind::plus;
template <>
inline constexpr operator_kind kind_of<multiplies> = operator_kind::multiplies;
template <>
inline constexpr operator_kind kind_of<minimum> = operator_kind::minimum;
template <>
inline constexpr operator_kind kind_of<maximum> = operator_kind::maximum;
template <>
inline constexpr operator_kind kind_of<bit_and> = operator_kind::bit_and;
template <>
inline constexpr operator_kind kind_of<bit_or> = operator_kind::bit_or;
template <>
inline constexpr operator_kind kind_of<bit_xor> = operator_kind::bit_xor;

template <class Op>
constexpr bool is_bit_operator = is_any_of<Op, bit_and, bit_or, bit_xor>;

/// Whether cutting an integer down to a `Total` before the fold gives what cutting the result
/// would. A `bool` is not cut, but says whether the number is zero.
template <class Total, class Op>
constexpr bool wraps_alike =
    std::is_same_v<Total, bool> || is_bit_operator<Op> || is_any_of<Op, plus, multiplies>;

}  // namespace detail
LANEWISE_END_NAMESPACE
