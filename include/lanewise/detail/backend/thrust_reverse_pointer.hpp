// Mends reverse iterators over `device_ptr` in CCCL 3.5 and 3.6. Their `->` does not compile, and
// before C++20 Thrust's algorithms instantiate it by way of `to_address`. This gives that another
// way.
#pragma once

#include <cuda/version>

#if CCCL_VERSION >= 3005000 && CCCL_VERSION < 3007000
#include <thrust/device_ptr.h>

#include <cuda/std/iterator>
#include <cuda/std/memory>
#include <lanewise/detail/backend/thrust_names.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
using reverse_pointer = cuda::std::reverse_iterator<thrust::device_ptr<T>>;

}  // namespace detail
LANEWISE_END_NAMESPACE

template <class T>
struct cuda::std::pointer_traits<lanewise::detail::reverse_pointer<T>> {
  LANEWISE_HOST_DEVICE static T* to_address(const lanewise::detail::reverse_pointer<T>& at) {
    return at.base().get() - 1;
  }
};

/// What `thrust::reverse` makes of `rbegin()`.
template <class T>
struct cuda::std::pointer_traits<
    cuda::std::reverse_iterator<lanewise::detail::reverse_pointer<T>>> {
  LANEWISE_HOST_DEVICE static T* to_address(
      const cuda::std::reverse_iterator<lanewise::detail::reverse_pointer<T>>& at) {
    return at.base().base().get();
  }
};
#endif
