// The kernels that move bytes. Each call enqueues and returns; its arguments are already checked,
// and nothing is empty.
#pragma once

#include <cstddef>
#include <lanewise/detail/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The size of one column.
struct extent {
  std::size_t size;
  std::size_t element_bytes;
};

/// `value` is one element in host memory, and is free for reuse on return.
void launch_fill(const call& caller, std::byte* destination, extent column, const std::byte* value);

void launch_copy(const call& caller, std::byte* destination, const std::byte* source,
                 std::size_t bytes);

/// Reverses each source into its target, in place where the two are the same.
void launch_reverse(const call& caller, list<const target> targets, list<const range> sources);

void launch_interleave(const call& caller, std::byte* destination,
                       list<const std::byte* const> columns, extent column);

void launch_deinterleave(const call& caller, list<std::byte* const> columns,
                         const std::byte* source, extent column);

/// Elements a fixed number of bytes apart, which may be zero or negative.
template <class Byte>
struct strided {
  Byte* first;
  std::ptrdiff_t pitch;
};

// These move elements that are too large for a tile to hold several.
void launch_strided_copy(const call& caller, strided<std::byte> destination,
                         strided<const std::byte> source, extent column);
void launch_strided_swap(const call& caller, strided<std::byte> a, strided<std::byte> b,
                         extent column);

}  // namespace detail
LANEWISE_END_NAMESPACE
