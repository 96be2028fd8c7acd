// `lanewise::reverse`.
#pragma once

#include <thrust/reverse.h>

#include <algorithm>
#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/backend/thrust_row_swap.hpp>
#include <lanewise/detail/thrust/common.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Moves one of each column to the front, and returns their number. A zip may name a column twice.
inline std::size_t drop_repeats(list<range> columns) {
  std::size_t count = 0;
  for (const range& column : columns) {
    const auto is_same = [&](const range& other) { return other.data == column.data; };
    if (std::none_of(columns.begin(), columns.begin() + count, is_same)) {
      columns[count++] = column;
    }
  }
  return count;
}

template <class Policy, class Iterator>
void reverse_columns(const policy_base<Policy>& base, Iterator first, Iterator last) {
  const std::size_t size = range_size("reverse", last - first);
  if (size < 2) {
    return;  // Thrust does not wait either.
  }
  Policy& policy = derived(base);
  auto columns = iterator_columns<Iterator>::ranges(first, size, stream_of(policy));
  const std::size_t count = drop_repeats(columns);
  with_thrust_errors(
      [&] { reverse("reverse", {as_targets(columns).data(), count}, {columns.data(), count}); });
  wait_unless_nosync(policy);
}

template <class Value>
inline constexpr bool is_copyable_tuple = false;
template <template <class...> class Tuple, class... Ts>
inline constexpr bool is_copyable_tuple<Tuple<Ts...>> =
    std::is_base_of_v<cuda::std::tuple<Ts...>, Tuple<Ts...>> &&
    (std::is_copy_assignable_v<Ts> && ...);

/// Whether dereferencing gives a tuple of references, as a zip does, also within another adaptor.
template <class Iterator>
constexpr bool yields_zipped_rows = is_copyable_tuple<value_of<Iterator>> &&
                                    !std::is_reference_v<decltype(*std::declval<Iterator>())>;

/// Swaps by way of a copy of the values. Thrust's own loop is right only with row_swap.hpp, and the
/// linker may take it from a file of the program that never saw that.
LANEWISE_CALLS_EITHER_SIDE
template <class Iterator>
LANEWISE_HOST_DEVICE void reverse_zipped_rows(Iterator first, Iterator last) {
  for (; first != last && first != --last; ++first) {
    const value_of<Iterator> front = *first;
    const value_of<Iterator> back = *last;
    *first = back;
    *last = front;
  }
}

LANEWISE_CALLS_EITHER_SIDE
template <class Policy, class Iterator>
LANEWISE_HOST_DEVICE void reverse_elsewhere(const policy_base<Policy>& policy, Iterator first,
                                            Iterator last) {
  if constexpr (!yields_zipped_rows<Iterator>) {
    thrust::reverse(policy, first, last);
  } else if constexpr (runs_on_gpu<Policy>) {
    in_kernel ? reverse_zipped_rows(first, last) : thrust::reverse(policy, first, last);
  } else {
    reverse_zipped_rows(first, last);
  }
}

struct reverse_function {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator>
  LANEWISE_HOST_DEVICE void operator()(const policy_base<Policy>& policy, Iterator first,
                                       Iterator last) const {
    if constexpr (!is_device_policy<Policy> || !is_plain<Iterator>) {
      reverse_elsewhere(policy, first, last);
    } else {
      if constexpr (may_be_in_kernel<Policy>) {
        if (in_kernel) {
          reverse_elsewhere(thrust::seq, first, last);
          return;
        }
      }
      reverse_columns(policy, first, last);
    }
  }

  template <class Iterator>
  void operator()(Iterator first, Iterator last) const {
    (*this)(system_of<Iterator>(), first, last);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
