// Mends the swapping of a zip's rows. Up to CCCL 3.5, Thrust has no `swap` for two named row
// references, so its CPU algorithms get the general one. That saves a copy of the references and
// not of the values, and so loses a row.
#pragma once

#include <thrust/iterator/zip_iterator.h>

#include <cuda/version>
#include <lanewise/detail/backend/config.hpp>

#if CCCL_VERSION < 3006000
THRUST_NAMESPACE_BEGIN
namespace detail {

LANEWISE_CALLS_EITHER_SIDE
template <class... References>
LANEWISE_HOST_DEVICE void swap(tuple_of_iterator_references<References...>& a,
                               tuple_of_iterator_references<References...>& b) noexcept(false) {
  a.swap(b);
}

}  // namespace detail
THRUST_NAMESPACE_END
#endif
