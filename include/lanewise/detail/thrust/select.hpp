// `lanewise::copy_if` and `lanewise::remove_if`.
#pragma once

#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/remove.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <lanewise/detail/abi/selections.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/selections.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
#include <lanewise/detail/thrust/iterator_values.hpp>
#include <lanewise/detail/thrust/tuning.hpp>
#include <lanewise/detail/types/operator_traits.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class Question>
void launch_mark_indices(const call& caller, std::size_t size, const Question& question,
                         std::byte* bits);

/// Whether the stencil holds integers that the predicate only tells from zero, which needs no nvcc.
template <class Stencil, class Predicate, class Flag = value_of<Stencil>>
constexpr bool reads_flags =
    is_integer<Flag> && walks_column_of<Stencil, Flag> &&
    (std::is_same_v<Predicate, cuda::std::identity> || is_not<Predicate, Flag>);

template <class Stencil, class Predicate>
constexpr bool can_choose_by() {
  return reads_flags<Stencil, Predicate> || can_read_with<Stencil, Predicate>();
}

/// Returns `use(selection)`, once the stream is done, as Thrust does under any policy.
template <class Policy, class Stencil, class Predicate, class Use>
std::ptrdiff_t with_stencil(Policy& policy, std::size_t size, Stencil stencil,
                            [[maybe_unused]] const Predicate& predicate, Use use) {
  if (size == 0) {
    return 0;  // Thrust does not wait either.
  }
  std::size_t count = 0;
  if constexpr (reads_flags<Stencil, Predicate>) {
    const range column = columns_of(policy, stencil, size)[0];
    const range flags = go_forwards<walks_of<Stencil>> ? column : column.reversed();
    count = use(selection{{&flags, 1}, nullptr, is_not<Predicate, value_of<Stencil>>});
  } else {
    const range indices = indices_below(policy, size);
    const auto mark = [&](const call& caller, list<const range> /*indices*/, std::byte* bits) {
      launch_mark_indices(caller, size, result_at<bool, Stencil, Predicate>{stencil, predicate},
                          bits);
    };
    const marker erased(mark);
    count = use(selection{{&indices, 1}, &erased});
  }
  wait_for_policy(policy);
  return static_cast<std::ptrdiff_t>(count);
}

/// Whether reading the elements once to choose and once to move costs little.
template <class Iterator>
bool is_short_to_read_twice(Iterator first, Iterator last) {
  return last - first <=
         static_cast<std::ptrdiff_t>(tuning::most_twice_read_bytes / sizeof(value_of<Iterator>));
}

struct copy_if_algorithm : algorithm {
  static constexpr bool has_several_ranges = true;

  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    return thrust::copy_if(arguments...);
  }

  template <class Input, class Last, class Output, class Predicate>
  static constexpr bool takes() {
    return takes<Input, Last, Input, Output, Predicate>();
  }

  template <class Input, class Last, class Stencil, class Output, class Predicate>
  static constexpr bool takes() {
    return (lists_counts<Input, Output>() ||
            (go_forwards<walks_of<Input>> && std::is_same_v<walks_of<Input>, walks_of<Output>>)) &&
           can_choose_by<Stencil, Predicate>();
  }

  using algorithm::gains;

  template <class Policy, class Input, class Output, class Predicate>
  static bool gains(const Policy& /*policy*/, const Input& first, const Input& last,
                    const Output& /*result*/, const Predicate& /*predicate*/) {
    return is_short_to_read_twice(first, last);
  }

  template <class Policy, class Input, class Output, class Predicate>
  static Output run(Policy& policy, Input first, Input last, Output result, Predicate predicate) {
    return run(policy, first, last, first, result, predicate);
  }

  template <class Policy, class Input, class Stencil, class Output, class Predicate>
  static Output run(Policy& policy, Input first, Input last, Stencil stencil, Output result,
                    Predicate predicate) {
    const std::size_t size = range_size("copy_if", last - first);
    return result + with_stencil(policy, size, stencil, predicate, [&](const selection& chosen) {
             const auto outputs = columns_of(policy, result, 0);
             if constexpr (lists_counts<Input, Output>()) {
               return copy_counts_if(outputs[0], convert<std::uint64_t>(*first), chosen);
             } else {
               return copy_rows_if(outputs, columns_of(policy, first, size), chosen);
             }
           });
  }

 private:
  template <class Input, class Output>
  static constexpr bool lists_counts() {
    using count = value_of<Input>;
    if constexpr (is_integer<count> && sizeof(count) >= 4 && go_forwards<walks_of<Output>>) {
      return std::is_same_v<Input, thrust::counting_iterator<count>> &&
             holds_positions<type_list<value_of<Output>>>;
    } else {
      return false;
    }
  }
};

struct remove_if_algorithm : algorithm {
  static constexpr bool has_several_ranges = true;

  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    return thrust::remove_if(arguments...);
  }

  template <class Iterator, class Last, class Predicate>
  static constexpr bool takes() {
    return takes<Iterator, Last, Iterator, Predicate>();
  }

  template <class Iterator, class Last, class Stencil, class Predicate>
  static constexpr bool takes() {
    return go_forwards<walks_of<Iterator>> && can_choose_by<Stencil, Predicate>();
  }

  using algorithm::gains;

  template <class Policy, class Iterator, class Predicate>
  static bool gains(const Policy& /*policy*/, const Iterator& first, const Iterator& last,
                    const Predicate& /*predicate*/) {
    return is_short_to_read_twice(first, last);
  }

  template <class Policy, class Iterator, class Predicate>
  static Iterator run(Policy& policy, Iterator first, Iterator last, Predicate predicate) {
    return run(policy, first, last, first, predicate);
  }

  template <class Policy, class Iterator, class Stencil, class Predicate>
  static Iterator run(Policy& policy, Iterator first, Iterator last, Stencil stencil,
                      Predicate predicate) {
    const std::size_t size = range_size("remove_if", last - first);
    return first + with_stencil(policy, size, stencil, predicate, [&](const selection& chosen) {
             auto columns = columns_of(policy, first, size);
             const std::size_t count = drop_repeats(columns);
             return remove_rows({as_targets(columns).data(), count}, chosen, true);
           });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
