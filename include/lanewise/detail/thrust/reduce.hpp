// `lanewise::reduce` and `lanewise::transform_reduce`.
#pragma once

#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

#include <cstddef>
#include <cuda/std/type_traits>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
#include <lanewise/detail/thrust/iterator_values.hpp>
#include <lanewise/detail/thrust/tuning.hpp>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/reductions/reduce_indices.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class Total, class Op, class ValueAt>
void launch_index_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op,
                         const ValueAt& value_at, init_use use);

template <class Total>
constexpr bool is_indexed_total = is_element<Total> && std::is_copy_assignable_v<Total> &&
                                  sizeof(Total) <= tuning::most_indexed_total_bytes;

/// Folds `value_at(i)` for each `i` below `size`, and waits.
template <class Policy, class Total, class Op, class ValueAt>
Total fold_indices(const char* operation, Policy& policy, std::size_t size, Total init,
                   const Op& op, const ValueAt& value_at, init_use use) {
  const range indices = indices_below(policy, size);
  const auto launch = [&](const call& caller, const reduce_job& job) {
    launch_index_reduce(caller, job, init, op, value_at, use);
  };
  reduce_to_host(operation, reduction_of({&indices, 1}, init, launch), wait_for::stream);
  return init;
}

struct transform_reduce_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    return thrust::transform_reduce(arguments...);
  }

  /// As Thrust does on a GPU, it adds up in the type that the operator returns. Our kernel gives
  /// the operator two of those, so what the function returns must be one, or a number as that is.
  template <class Iterator, class Last, class Function, class Init, class Op>
  static constexpr bool takes() {
    if constexpr (can_compute_in<Init, value_of<Iterator>>() &&
                  can_read_with<Iterator, Function>() && shows_result_type<Function> &&
                  shows_result_type<Op>) {
      using mapped = call_result<Function, reference_of<Iterator>>;
      using total = total_of<Iterator, Function, Init, Op>;
      constexpr bool are_alike = std::is_same_v<mapped, total> && std::is_same_v<Init, total>;
      constexpr bool are_numbers =
          std::is_arithmetic_v<mapped> && std::is_arithmetic_v<total> && std::is_arithmetic_v<Init>;
      if constexpr (are_alike || are_numbers) {
        return can_compute_in<mapped, total>() && is_indexed_total<total> &&
               can_call<Op, total, total>;
      }
    }
    return false;
  }

  template <class Policy, class Iterator, class... Rest>
  static bool gains(const Policy& /*policy*/, Iterator first, Iterator last,
                    const Rest&... /*rest*/) {
    return static_cast<std::size_t>(last - first) <= tuning::most_indexed_elements || last < first;
  }

  template <class Policy, class Iterator, class Function, class Init, class Op>
  static Init run(Policy& policy, Iterator first, Iterator last, Function function, Init init,
                  Op op, const char* operation = "transform_reduce") {
    using total = total_of<Iterator, Function, Init, Op>;
    const total found =
        fold_indices(operation, policy, range_size(operation, last - first), convert<total>(init),
                     op, result_at<total, Iterator, Function>{first, function}, init_use::counted);
    return first == last ? init : convert<Init>(found);
  }

 private:
  template <class Iterator, class Function, class Init, class Op>
  using total_of = call_result<Op, Init, call_result<Function, reference_of<Iterator>>>;
};

/// What Thrust adds a column up in on a GPU: the type that `Op` returns, where that is a wider
/// number than `init`'s.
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

template <class Iterator, class Init, class Op>
using accumulator = typename decltype(accumulator_for<Init, Op, value_of<Iterator>>())::type;

/// Whether the containers' own reduction takes the range. Any other is read through its iterator.
template <class Iterator, class Init, class Op>
constexpr bool is_column_of_numbers() {
  using element = value_of<Iterator>;
  if constexpr (!is_plain<Iterator> || !is_scalar<element>) {
    return false;
  } else {
    using total = accumulator<Iterator, Init, Op>;
    return has_compiled_kernel<element, total, own_operator_t<total, Op>>() ||
           (compiles_kernels<Op> && std::is_same_v<element, Init> && std::is_arithmetic_v<Init>);
  }
}

/// Such a call does not compile. It goes no further, so that no other error hides the reason.
template <class Iterator, class Init>
constexpr bool is_refused = !can_compute_in<Init, value_of<Iterator>>();

struct reduce_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    return thrust::reduce(arguments...);
  }

  template <class Iterator, class Last, class Init = value_of<Iterator>,
            class Op = cuda::std::plus<Init>>
  static constexpr bool takes() {
    if constexpr (is_refused<Iterator, Init> || is_column_of_numbers<Iterator, Init, Op>()) {
      return true;
    } else {
      return can_take<transform_reduce_algorithm, Iterator, Last, as_value<value_of<Iterator>>,
                      Init, Op>;
    }
  }

  template <class Policy, class Iterator, class Init = value_of<Iterator>,
            class Op = cuda::std::plus<Init>>
  static auto gains([[maybe_unused]] const Policy& policy, [[maybe_unused]] Iterator first,
                    [[maybe_unused]] Iterator last, const Init& /*init*/ = convert<Init>(0),
                    const Op& /*op*/ = Op()) {
    if constexpr (is_refused<Iterator, Init> || is_column_of_numbers<Iterator, Init, Op>()) {
      return always{};
    } else {
      return transform_reduce_algorithm::gains(policy, first, last);
    }
  }

  template <class Policy, class Iterator, class Init = value_of<Iterator>,
            class Op = cuda::std::plus<Init>>
  static Init run(Policy& policy, Iterator first, Iterator last, Init init = convert<Init>(0),
                  Op op = Op()) {
    constexpr const char* operation = "reduce";
    if constexpr (is_refused<Iterator, Init>) {
      return init;
    } else if constexpr (is_column_of_numbers<Iterator, Init, Op>()) {
      auto total = convert<accumulator<Iterator, Init, Op>>(init);
      const column_fold<value_of<Iterator>, decltype(total), Op> fold{total, op};
      reduce_to_host(
          operation,
          reduction_of(columns_of(policy, first, range_size(operation, last - first)), total, fold),
          wait_for::stream);
      return first == last ? init : convert<Init>(total);
    } else {
      return transform_reduce_algorithm::run(policy, first, last, as_value<value_of<Iterator>>{},
                                             init, op, operation);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
