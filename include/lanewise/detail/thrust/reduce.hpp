// `lanewise::reduce`.
#pragma once

#include <thrust/reduce.h>

#include <cstddef>
#include <cuda/std/type_traits>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/detail/thrust/common.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What Thrust adds up in on a GPU: the type that `Op` returns, where that is a wider number than
/// `init`'s.
template <class Init, class Op, class Element>
auto accumulator_for() {
  constexpr bool may_differ = std::is_arithmetic_v<Init> && shows_result_type<Op> &&
                              kind_of<own_operator_t<Init, Op>> == operator_kind::none;
  if constexpr (may_differ) {
    using result = call_result<Op, Init, Element>;
    return cuda::std::type_identity<std::conditional_t<
        std::is_arithmetic_v<result> && narrows<result, Init>(), result, Init>>{};
  } else {
    return cuda::std::type_identity<Init>{};
  }
}

template <class Iterator>
using element_of_iterator = std::remove_cv_t<value_of<Iterator>>;

template <class Iterator, class Init, class Op>
using accumulator =
    typename decltype(accumulator_for<Init, Op, element_of_iterator<Iterator>>())::type;

/// A user's operator may take a total and an element of different types, which the library's kernel
/// does not allow for. So it gets one only where `init` has the elements' type.
template <class Iterator, class Init, class Op>
constexpr bool has_fast_reduce() {
  using element = element_of_iterator<Iterator>;
  if constexpr (!is_plain<Iterator> || !is_scalar<element>) {
    return false;
  } else {
    using total = accumulator<Iterator, Init, Op>;
    return has_compiled_kernel<element, total, own_operator_t<total, Op>>() ||
           (compiles_kernels<Op> && std::is_same_v<element, Init> && std::is_arithmetic_v<Init>);
  }
}

template <class Policy, class Iterator, class Init, class Op>
Init reduce_column(const policy_base<Policy>& base, Iterator first, Iterator last, Init init,
                   Op op) {
  const auto columns = iterator_columns<Iterator>::ranges(first, range_size("reduce", last - first),
                                                          stream_of(derived(base)));
  auto total = convert<accumulator<Iterator, Init, Op>>(init);
  const column_fold<element_of_iterator<Iterator>, decltype(total), Op> fold{total, op};
  with_thrust_errors(
      [&] { reduce_to_host("reduce", reduction_of(columns, total, fold), wait_for::stream); });
  return first == last ? init : convert<Init>(total);
}

struct reduce_function {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator, class Total, class Op>
  LANEWISE_HOST_DEVICE Total operator()(const policy_base<Policy>& policy, Iterator first,
                                        Iterator last, Total init, Op op) const {
    if constexpr (!can_run<Policy, Iterator, Total>) {
      return init;
    } else if constexpr (!is_device_policy<Policy> || !is_fast<Iterator, Total, Op>) {
      return thrust::reduce(policy, first, last, init, op);
    } else {
      if constexpr (may_be_in_kernel<Policy>) {
        if (in_kernel) {
          return thrust::reduce(thrust::seq, first, last, init, op);
        }
      }
      return reduce_column(policy, first, last, init, op);
    }
  }

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator, class Total>
  LANEWISE_HOST_DEVICE Total operator()(const policy_base<Policy>& policy, Iterator first,
                                        Iterator last, Total init) const {
    if constexpr (!can_run<Policy, Iterator, Total> ||
                  (is_device_policy<Policy> && is_fast<Iterator, Total, cuda::std::plus<Total>>)) {
      return (*this)(policy, first, last, init, cuda::std::plus<Total>());
    } else {
      return thrust::reduce(policy, first, last, init);
    }
  }

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator>
  LANEWISE_HOST_DEVICE value_of<Iterator> operator()(const policy_base<Policy>& policy,
                                                     Iterator first, Iterator last) const {
    if constexpr (std::is_arithmetic_v<value_of<Iterator>> ||
                  holds_long_double<element_of_iterator<Iterator>>) {
      return (*this)(policy, first, last, value_of<Iterator>());
    } else {
      return thrust::reduce(policy, first, last);
    }
  }

  template <class Iterator, class... InitAndOp>
  auto operator()(Iterator first, Iterator last, InitAndOp... init_and_op) const {
    if constexpr (is_device_policy<system_of<Iterator>>) {
      return (*this)(system_of<Iterator>(), first, last, init_and_op...);
    } else {
      return thrust::reduce(first, last, init_and_op...);
    }
  }

 private:
  template <class Policy, class Iterator, class Total>
  static constexpr bool can_run =
      can_compute_in<std::conditional_t<runs_on_gpu<Policy>, Total, void>,
                     std::conditional_t<runs_on_gpu<Policy>, value_of<Iterator>, void>>();

  template <class Iterator, class Total, class Op>
  static constexpr bool is_fast = has_fast_reduce<Iterator, Total, Op>();
};

}  // namespace detail
LANEWISE_END_NAMESPACE
