// Checks of indices and offsets in device memory. They wait, unless the caller turned them off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <string>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Kernels read a negative position as a large one. This lowers `limit` to keep those out.
std::uint64_t limit_for(const positions& list, std::uint64_t limit);

/// Fetches one of a column of integers, of any width.
std::uint64_t bits_at(const char* operation, const range& list, std::size_t position);

/// The same for the text of an exception.
std::string value_at(const char* operation, const positions& list, std::size_t position);

/// Throws `std::length_error` unless `column`'s type holds every position below `end`.
void require_can_count(const char* operation, const position_target& column, std::size_t end);

/// Where the first of such integers is that does not lie below `size`, or else `UINT64_MAX`.
std::uint64_t first_outside(const char* operation, const positions& list, std::size_t size);

/// Throws `std::out_of_range` unless every index is below `size`. `inputs` includes the indices.
void require_indices(const char* operation, list<const target> targets, list<const range> inputs,
                     const positions& indices, std::size_t size);

/// Throws `std::invalid_argument` if an offset falls, or passes `size`. `inputs` includes them.
void require_offsets(const char* operation, list<const target> targets, list<const range> inputs,
                     const positions& offsets, std::size_t size);

}  // namespace detail
LANEWISE_END_NAMESPACE
