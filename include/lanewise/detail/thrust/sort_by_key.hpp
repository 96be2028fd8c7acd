// `lanewise::sort_by_key` and `lanewise::stable_sort_by_key`. Both are stable on our kernels.
#pragma once

#include <thrust/sort.h>

#include <cstddef>
#include <lanewise/detail/abi/sorting.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
#include <lanewise/detail/types/long_double.hpp>
#include <lanewise/detail/types/operator_traits.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Before CCCL 3.1, Thrust's radix sort on a CPU puts negative `int`s among the others. It does not
/// know this comparison, and so merges instead.
template <bool Falls>
struct plain_order {
  LANEWISE_HOST_DEVICE bool operator()(int a, int b) const { return Falls ? b < a : a < b; }
};

template <class System, class Keys, class Compare = cuda::std::less<int>>
constexpr bool is_missorted =
    THRUST_VERSION < 300100 && !runs_on_gpu<System> && std::is_same_v<value_of<Keys>, int> &&
    (is_less<Compare, int> || is_greater<Compare, int>);

template <bool Stable>
struct sort_by_key_algorithm : algorithm {
  static constexpr bool has_several_ranges = true;

  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class Keys, class Values, class... Compare>
  static LANEWISE_HOST_DEVICE void by_thrust(const policy_base<Policy>& policy, Keys first,
                                             Keys last, Values values, Compare... compare) {
    if constexpr (is_missorted<Policy, Keys, Compare...>) {
      by_thrust(policy, first, last, values, plain_order<(is_greater<Compare, int> || ...)>{});
    } else if constexpr (Stable) {
      thrust::stable_sort_by_key(policy, first, last, values, compare...);
    } else {
      thrust::sort_by_key(policy, first, last, values, compare...);
    }
  }

  template <class Keys, class Values, class... Compare>
  static void by_thrust(Keys first, Keys last, Values values, Compare... compare) {
    by_thrust(system_of<decltype(thrust::make_zip_iterator(first, values))>(), first, last, values,
              compare...);
  }

  template <class Keys, class Last, class Values, class Compare = cuda::std::less<>>
  static constexpr bool takes() {
    using key = value_of<Keys>;
    return can_compute_in<key>() && is_scalar<key> && std::is_arithmetic_v<key> &&
           walks_column_of<Keys, key> && is_plain<Values> &&
           (is_less<Compare, key> || is_greater<Compare, key>);
  }

  template <class Policy, class... Arguments>
  static bool gains(Policy& policy, const Arguments&... arguments) {
    bool is_faster = true;
    with_job(
        [&](const keyed_sort& job) {
          is_faster = sort_by_key_gains(operation, job, has_allocator<Policy>);
        },
        policy, arguments...);
    return is_faster;
  }

  template <class Policy, class... Arguments>
  static void run(Policy& policy, const Arguments&... arguments) {
    with_job([&](const keyed_sort& job) { sort_by_key(operation, job); }, policy, arguments...);
    wait_unless_nosync(policy);
  }

 private:
  static constexpr const char* operation = Stable ? "stable_sort_by_key" : "sort_by_key";

  /// Calls `use(job)`, unless there are too few keys to sort.
  template <class Use, class Policy, class Keys, class Values, class Compare = cuda::std::less<>>
  static void with_job(Use use, Policy& policy, Keys first, Keys last, Values values,
                       const Compare& /*compare*/ = Compare()) {
    using key = value_of<Keys>;
    const std::size_t size = range_size(operation, last - first);
    if (size < 2) {
      return;
    }
    constexpr auto backwards = go_backwards(decltype(walks_of<Keys>{} + walks_of<Values>{}){});
    auto columns = concatenate(columns_of(policy, first, size), columns_of(policy, values, size));
    auto mirrored = columns;
    std::size_t mirrored_count = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (backwards[i] != backwards[0]) {
        mirrored[mirrored_count++] = columns[i];
      }
    }
    use(keyed_sort{{columns[0], scalar_type_of<key>().kind},
                   is_greater<Compare, key> != backwards[0],
                   {columns.data(), drop_repeats(columns)},
                   {mirrored.data(), drop_repeats({mirrored.data(), mirrored_count})},
                   may_wait(policy)});
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
