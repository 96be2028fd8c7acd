// `lanewise::min_element` and `lanewise::max_element`. Both find the first of equal extremes.
#pragma once

#include <thrust/extrema.h>

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/thrust/reduce.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Value>
struct placed {
  Value value;
  std::size_t index;
};

template <class Iterator>
struct placed_at {
  result_at<value_of<Iterator>, Iterator, as_value<value_of<Iterator>>> value_at;

  LANEWISE_DEVICE_INLINE placed<value_of<Iterator>> operator()(std::size_t i) const {
    return {value_at(i), i};
  }
};

template <class Value, class Compare, bool OfGreatest>
struct first_extreme {
  Compare compare;

  LANEWISE_DEVICE_INLINE placed<Value> operator()(placed<Value> a, placed<Value> b) {
    return (a.index < b.index ? beats(b.value, a.value) : !beats(a.value, b.value)) ? b : a;
  }

 private:
  LANEWISE_DEVICE_INLINE bool beats(Value& one, Value& other) {
    return static_cast<bool>(OfGreatest ? compare(other, one) : compare(one, other));
  }
};

template <bool OfGreatest>
struct extreme_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    if constexpr (OfGreatest) {
      return thrust::max_element(arguments...);
    } else {
      return thrust::min_element(arguments...);
    }
  }

  template <class Iterator, class Last, class Compare = cuda::std::less<value_of<Iterator>>>
  static constexpr bool takes() {
    using value = value_of<Iterator>;
    return can_compute_in<value>() &&
           (has_compiled_search<Iterator, Compare> ||
            (can_read_with<Iterator, as_value<value>>() && is_indexed_total<placed<value>> &&
             can_call<Compare, value, value>));
  }

  /// The compiled search is slower backwards.
  template <class Policy, class Iterator, class Compare = cuda::std::less<value_of<Iterator>>>
  static auto gains([[maybe_unused]] const Policy& policy, [[maybe_unused]] Iterator first,
                    [[maybe_unused]] Iterator last, const Compare& /*compare*/ = Compare()) {
    if constexpr (has_compiled_search<Iterator, Compare> && go_forwards<walks_of<Iterator>>) {
      return always{};
    } else {
      return transform_reduce_algorithm::gains(policy, first, last);
    }
  }

  template <class Policy, class Iterator, class Compare = cuda::std::less<value_of<Iterator>>>
  static Iterator run(Policy& policy, Iterator first, Iterator last,
                      [[maybe_unused]] Compare compare = Compare()) {
    using value = value_of<Iterator>;
    constexpr const char* operation = OfGreatest ? "max_element" : "min_element";
    const std::size_t size = range_size(operation, last - first);
    if (size == 0) {
      return last;  // Thrust does not wait either.
    }
    std::size_t index = 0;
    if constexpr (has_compiled_search<Iterator, Compare>) {
      const range column = columns_of(policy, first, size)[0];
      index = find_position(operation, go_forwards<walks_of<Iterator>> ? column : column.reversed(),
                            scalar_type_of<value>(), OfGreatest == is_less<Compare, value>,
                            search_rules::thrusts);
    } else {
      const std::array<std::byte, sizeof(placed<value>)> unused{};
      index = fold_indices(operation, policy, size, from_bytes<placed<value>>(&unused),
                           first_extreme<value, Compare, OfGreatest>{compare},
                           placed_at<Iterator>{{first, {}}}, init_use::left_out)
                  .index;
    }
    return first + static_cast<std::ptrdiff_t>(index);
  }

 private:
  template <class Iterator, class Compare, class Value = value_of<Iterator>>
  static constexpr bool has_compiled_search =
      is_scalar<Value> && std::is_arithmetic_v<Value> && walks_column_of<Iterator, Value> &&
      (is_less<Compare, Value> || is_greater<Compare, Value>);
};

}  // namespace detail
LANEWISE_END_NAMESPACE
