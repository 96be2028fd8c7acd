// `lanewise::reverse_copy`.
#pragma once

#include <thrust/copy.h>
#include <thrust/reverse.h>

#include <cstddef>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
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

struct reverse_copy_algorithm : algorithm {
  static constexpr bool has_several_ranges = true;

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Input, class Output>
  static LANEWISE_HOST_DEVICE Output by_thrust(const policy_base<Policy>& policy, Input first,
                                               Input last, Output result) {
    return thrust::reverse_copy(policy, first, last, result);
  }

  /// Unlike Thrust's `reverse_copy`, this also goes between the host and the device.
  template <class Input, class Output>
  static Output by_thrust(Input first, Input last, Output result) {
    return thrust::copy(thrust::make_reverse_iterator(last), thrust::make_reverse_iterator(first),
                        result);
  }

  template <class Input, class Last, class Output>
  static constexpr bool takes() {
    return reverses_columns<Input, Output> || copies_a_column<Input, Output>;
  }

  template <class Policy, class Input, class Output>
  static Output run(Policy& policy, Input first, Input last, Output result) {
    constexpr const char* operation = "reverse_copy";
    const std::size_t size = range_size(operation, last - first);
    if (size == 0) {
      return result;  // Thrust does not wait either.
    }
    auto targets = as_targets(columns_of(policy, result, size));
    (reverses_columns<Input, Output> ? reverse : copy)(operation, targets,
                                                       columns_of(policy, first, size));
    wait_unless_nosync(policy);
    return result + static_cast<std::ptrdiff_t>(size);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
