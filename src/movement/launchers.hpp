// The kernels of this family that others use too. Each call enqueues and returns; its arguments are
// already checked, and nothing is empty. Lists of columns go in one launch, up to
// `tuning::columns_per_launch`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/bytes.hpp>

#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Indices or offsets as a kernel reads them. None is negative, so only their width matters.
struct position_list {
  const void* data = nullptr;
  std::size_t size = 0;
  bool is_wide = false;

  static position_list of(const range& column) {
    return {column.data, column.size, column.element_bytes == sizeof(std::uint64_t)};
  }

  LANEWISE_DEVICE std::size_t operator[](std::size_t i) const {
    return is_wide ? static_cast<const std::uint64_t*>(data)[i]
                   : static_cast<const std::uint32_t*>(data)[i];
  }
};

/// Which side of a copy is reached through indices. The other is read or written in order.
enum class indexed : unsigned char { neither, source, target };

struct indexing {
  indexed side = indexed::neither;
  position_list indices;
};

/// `values[i]` is one element in host memory, and is free for reuse on return. Takes any pitch.
void launch_fill(const call& caller, list<const range> targets, list<const void* const> values);

// These take contiguous columns. A source may be its own target.
void launch_copy(const call& caller, list<const range> targets, list<const range> sources);
void launch_reverse(const call& caller, list<const range> targets, list<const range> sources);

/// Copies `size` elements of each column, at any pitch.
void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const indexing& rows = {});

}  // namespace detail
LANEWISE_END_NAMESPACE
