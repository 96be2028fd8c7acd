// A binary search for kernels.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The first index below `size` from which `is_before` is false, or else `size`. Neighbouring lanes
/// that look for neighbouring things take the same first steps, and all take as many.
template <class Index, class IsBefore>
LANEWISE_DEVICE_INLINE Index partition_point(Index size, IsBefore is_before) {
  if (size == 0) {
    return 0;
  }
  Index first = 0;
  for (; size > 1; size -= size / 2) {
    first += is_before(first + size / 2 - 1) ? size / 2 : 0;
  }
  return first + (is_before(first) ? 1 : 0);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
