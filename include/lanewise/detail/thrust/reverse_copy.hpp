// `lanewise::reverse_copy`.
#pragma once

#include <thrust/copy.h>
#include <thrust/reverse.h>

#include <cstddef>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/thrust/common.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Every column has its target's type, and turns round in memory.
template <class Input, class Output>
constexpr bool reverses_columns =
    is_plain<Input> && std::is_same_v<walks_of<Input>, walks_of<Output>>;

/// One side walks backwards already, which leaves a plain copy.
template <class Input, class Output>
constexpr bool copies_a_column = is_plain<Input> && walks_of<Input>::size == 1 &&
                                 std::is_same_v<walks_of<Input>, walks_of<Output, true>>;

template <class Input, class Output>
constexpr bool has_fast_copy = reverses_columns<Input, Output> || copies_a_column<Input, Output>;

template <class Policy, class Input, class Output>
Output reverse_copy_columns(const policy_base<Policy>& base, Input first, Input last,
                            Output result) {
  constexpr const char* operation = "reverse_copy";
  const std::size_t size = range_size(operation, last - first);
  if (size == 0) {
    return result;  // Thrust does not wait either.
  }
  Policy& policy = derived(base);
  const stream_ref stream = stream_of(policy);
  const auto sources = iterator_columns<Input>::ranges(first, size, stream);
  auto targets = as_targets(iterator_columns<Output>::ranges(result, size, stream));
  with_thrust_errors(
      [&] { (reverses_columns<Input, Output> ? reverse : copy)(operation, targets, sources); });
  wait_unless_nosync(policy);
  return result + static_cast<std::ptrdiff_t>(size);
}

struct reverse_copy_function {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Input, class Output>
  LANEWISE_HOST_DEVICE Output operator()(const policy_base<Policy>& policy, Input first, Input last,
                                         Output result) const {
    if constexpr (!is_device_policy<Policy> || !has_fast_copy<Input, Output>) {
      return thrust::reverse_copy(policy, first, last, result);
    } else {
      if constexpr (may_be_in_kernel<Policy>) {
        if (in_kernel) {
          return thrust::reverse_copy(thrust::seq, first, last, result);
        }
      }
      return reverse_copy_columns(policy, first, last, result);
    }
  }

  template <class Input, class Output>
  Output operator()(Input first, Input last, Output result) const {
    if constexpr (is_device_policy<system_of<Input>> && is_device_policy<system_of<Output>>) {
      return (*this)(system_of<Input>(), first, last, result);
    } else {  // Unlike Thrust's `reverse_copy`, this also goes between the host and the device.
      return thrust::copy(thrust::make_reverse_iterator(last), thrust::make_reverse_iterator(first),
                          result);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
