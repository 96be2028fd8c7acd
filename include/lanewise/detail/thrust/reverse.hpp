// `lanewise::reverse`.
#pragma once

#include <thrust/reverse.h>

#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/backend/thrust_row_swap.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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

struct reverse_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Iterator>
  static LANEWISE_HOST_DEVICE void by_thrust(const policy_base<Policy>& policy, Iterator first,
                                             Iterator last) {
    if constexpr (!yields_zipped_rows<Iterator>) {
      thrust::reverse(policy, first, last);
    } else if constexpr (runs_on_gpu<Policy>) {
      in_kernel ? reverse_zipped_rows(first, last) : thrust::reverse(policy, first, last);
    } else {
      reverse_zipped_rows(first, last);
    }
  }

  template <class Iterator>
  static void by_thrust(Iterator first, Iterator last) {
    by_thrust(system_of<Iterator>(), first, last);
  }

  template <class Iterator, class Last>
  static constexpr bool takes() {
    return is_plain<Iterator>;
  }

  template <class Policy, class Iterator>
  static void run(Policy& policy, Iterator first, Iterator last) {
    const std::size_t size = range_size("reverse", last - first);
    if (size < 2) {
      return;  // Thrust does not wait either.
    }
    auto columns = columns_of(policy, first, size);
    const std::size_t count = drop_repeats(columns);
    reverse("reverse", {as_targets(columns).data(), count}, {columns.data(), count});
    wait_unless_nosync(policy);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
