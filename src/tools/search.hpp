// A binary search for kernels.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The first index below `size` from which `is_before` is false, or else `size`. Neighbouring lanes
/// that look for neighbouring things take the same first steps.
template <class IsBefore>
LANEWISE_DEVICE std::size_t partition_point(std::size_t size, IsBefore is_before) {
  std::size_t first = 0;
  for (std::size_t end = size; first < end;) {
    const std::size_t middle = first + (end - first) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
