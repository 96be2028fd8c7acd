// `lanewise::reduce`.
#pragma once

#include <thrust/reduce.h>

#include <cstddef>
#include <lanewise/detail/drop_in/common.hpp>
#include <lanewise/detail/reduction.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A user's operator may take a total and an element of different types, which the library's kernel
/// does not allow for. So it gets one only where the two are the same.
template <class Iterator, class Total, class Op>
constexpr bool has_fast_reduce() {
  using element = std::remove_cv_t<value_of<Iterator>>;
  if constexpr (!is_plain<Iterator> || !is_scalar<element>) {
    return false;
  } else {
    return has_compiled_kernel<element, Total, own_operator_t<Total, Op>>() ||
           (compiles_kernels<Op> && std::is_same_v<element, Total> && std::is_arithmetic_v<Total>);
  }
}

template <class Policy, class Iterator, class Total, class Op>
Total reduce_column(const policy_base<Policy>& base, Iterator first, Iterator last, Total init,
                    Op op) {
  const auto columns = iterator_columns<Iterator>::ranges(first, range_size("reduce", last - first),
                                                          stream_of(derived(base)));
  const column_fold<std::remove_cv_t<value_of<Iterator>>, Total, Op> fold{init, op};
  with_thrust_errors(
      [&] { reduce_to_host("reduce", reduction_of(columns, init, fold), wait_for::stream); });
  return init;
}

struct reduce_function {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator, class Total, class Op>
  LANEWISE_HOST_DEVICE Total operator()(const policy_base<Policy>& policy, Iterator first,
                                        Iterator last, Total init, Op op) const {
    if constexpr (!is_device_policy<Policy> || !is_fast<Iterator, Total, Op>) {
      return thrust::reduce(policy, first, last, init, op);
    } else if (in_kernel) {
      return thrust::reduce(thrust::seq, first, last, init, op);
    } else {
      return reduce_column(policy, first, last, init, op);
    }
  }

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator, class Total>
  LANEWISE_HOST_DEVICE Total operator()(const policy_base<Policy>& policy, Iterator first,
                                        Iterator last, Total init) const {
    if constexpr (is_device_policy<Policy> && is_fast<Iterator, Total, cuda::std::plus<Total>>) {
      return (*this)(policy, first, last, init, cuda::std::plus<Total>());
    } else {
      return thrust::reduce(policy, first, last, init);
    }
  }

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator>
  LANEWISE_HOST_DEVICE value_of<Iterator> operator()(const policy_base<Policy>& policy,
                                                     Iterator first, Iterator last) const {
    if constexpr (std::is_arithmetic_v<value_of<Iterator>>) {
      return (*this)(policy, first, last, value_of<Iterator>(0));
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
  template <class Iterator, class Total, class Op>
  static constexpr bool is_fast = has_fast_reduce<Iterator, Total, Op>();
};

}  // namespace detail
LANEWISE_END_NAMESPACE
