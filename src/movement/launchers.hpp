// The kernels of this family that others use too. Each call enqueues and returns; its arguments are
// already checked, and nothing is empty. Lists of columns go in one launch, up to
// `tuning::columns_per_launch`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/bytes.hpp>

#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Which side of a copy is reached through indices. The other is read or written in order.
enum class indexed : unsigned char {
  neither,
  source,
  target,
  both,         ///< The source's indices follow the target's.
  some_sources  ///< By 32-bit indices, of which `no_row` leaves its target as it is.
};

inline constexpr std::uint32_t no_row = UINT32_MAX;

LANEWISE_HOST_DEVICE constexpr bool indexes_source(indexed side) {
  return side != indexed::neither && side != indexed::target;
}

LANEWISE_HOST_DEVICE constexpr bool indexes_target(indexed side) {
  return side == indexed::target || side == indexed::both;
}

struct indexing {
  indexed side = indexed::neither;
  position_list indices;
};

/// `values[i]` is one element in host memory, and is free for reuse on return. Takes any pitch.
void launch_fill(const call& caller, list<const range> targets, list<const void* const> values);

/// Zeroes `bytes` of device memory, and returns them as `T`s.
template <class T>
T* launch_zero(const call& caller, void* memory, std::size_t bytes) {
  const T zero = 0;
  launch_fill(
      caller,
      std::array{range{static_cast<std::byte*>(memory), bytes / sizeof zero, sizeof zero, {}}},
      std::array<const void*, 1>{&zero});
  return static_cast<T*>(memory);
}

// These take contiguous columns. A source may be its own target.
void launch_copy(const call& caller, list<const range> targets, list<const range> sources);
void launch_reverse(const call& caller, list<const range> targets, list<const range> sources);

/// Copies `size` elements of each column, at any pitch.
void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const indexing& rows = {});

}  // namespace detail
LANEWISE_END_NAMESPACE
