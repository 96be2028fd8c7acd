// Lets a kernel read any iterator as Thrust's do, and call a user's function on what it gives.
#pragma once

#include <thrust/iterator/iterator_traits.h>
#include <thrust/memory.h>

#include <cstddef>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/user_function.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Iterator>
using reference_of = decltype(thrust::raw_reference_cast(*std::declval<Iterator&>()));

template <class Iterator>
constexpr bool has_random_access =
    std::is_convertible_v<typename thrust::iterator_traversal<Iterator>::type,
                          thrust::random_access_traversal_tag>;

/// Whether this file can have a kernel call `Function` on the iterator's elements.
template <class Iterator, class Function>
constexpr bool can_read_with() {
  if constexpr (compiles_kernels<Function> && has_random_access<Iterator>) {
    return can_call<Function, reference_of<Iterator>>;
  } else {
    return false;
  }
}

/// What the function gives for element `i`, as a `Result`.
template <class Result, class Iterator, class Function>
struct result_at {
  Iterator first;
  Function function;

  LANEWISE_DEVICE_INLINE Result operator()(std::size_t i) const {
    Function callable = function;  // A user's call operator need not be const.
    const Iterator place = first + static_cast<std::ptrdiff_t>(i);
    auto&& proxy = *place;
    auto&& element = thrust::raw_reference_cast(proxy);
    return convert<Result>(callable(element));
  }
};

/// Reads an element as its value.
template <class Value>
struct as_value {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Reference>
  LANEWISE_HOST_DEVICE Value operator()(const Reference& element) const {
    return element;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
