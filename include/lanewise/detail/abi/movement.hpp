// The compiled fills, copies and reverses.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `values[i]` points to one element for `targets[i]`, in host memory.
void fill(const char* operation, list<target> targets, list<const void* const> values);

// A source may be the very same range as its target. The copies take any pitch.
void copy(const char* operation, list<target> targets, list<const range> sources);
void copy_out(target destination, const range& field);
void reverse(const char* operation, list<target> targets, list<const range> sources);

void reverse_rows(list<target> targets, std::size_t width);
void reverse_segments(list<target> targets, const positions& offsets);

}  // namespace detail
LANEWISE_END_NAMESPACE
