// Mends the swapping of a zip's rows. Up to CCCL 3.5, Thrust has no `swap` for two named row
// references, so its CPU algorithms get the general one. That saves a copy of the references and
// not of the values, and so loses a row.
#pragma once

#include <thrust/iterator/zip_iterator.h>

#include <lanewise/detail/backend/config.hpp>

THRUST_NAMESPACE_BEGIN
namespace detail {

/// `First` is apart so that this can stand beside a later Thrust's own overload.
LANEWISE_CALLS_EITHER_SIDE
template <class First, class... Rest>
LANEWISE_HOST_DEVICE void swap(tuple_of_iterator_references<First, Rest...>& a,
                               tuple_of_iterator_references<First, Rest...>& b) noexcept(false) {
  a.swap(b);
}

}  // namespace detail
THRUST_NAMESPACE_END
