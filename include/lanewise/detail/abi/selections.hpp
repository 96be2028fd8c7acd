// The compiled operations on the rows that a selection chooses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/abi/selection.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Each of these returns the number of rows in its result.
std::size_t remove_rows(list<target> columns, const selection& chosen, bool keeps_order);
std::size_t select_rows(list<target> targets, list<const range> sources, const selection& chosen);
std::size_t select_indices(position_target indices, const selection& chosen);

// These two are for Thrust's outputs, which are taken to have room for the rows that are chosen.
std::size_t copy_rows_if(list<const range> outputs, list<const range> sources,
                         const selection& chosen);
/// Writes `first + i` for each chosen `i`, cut to the output's 32 or 64 bits.
std::size_t copy_counts_if(const range& output, std::uint64_t first, const selection& chosen);

}  // namespace detail
LANEWISE_END_NAMESPACE
