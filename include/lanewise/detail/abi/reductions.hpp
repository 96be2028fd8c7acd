// The compiled reductions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/reduce_job.hpp>
#include <lanewise/detail/types/scalar.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void reduce_to_device(const char* operation, target result, const reduction& job);

struct scalar_reduction {
  scalar_type element;
  scalar_type total;
  operator_kind op;
  const void* init;
};

void launch_integer_total(const call& caller, const reduce_job& job, const scalar_reduction& what);
void launch_floating_total(const call& caller, const reduce_job& job, const scalar_reduction& what);

/// Sums each input on its own, into 8 bytes of the result each.
void launch_column_sums(const call& caller, const reduce_job& job, list<const scalar_type> types);

/// The least and the greatest element, each in the low bytes of its number. Waits.
std::array<std::uint64_t, 2> find_extremes(const char* operation, const range& column,
                                           scalar_type type);

enum class search_rules : unsigned char {
  own,
  thrusts  ///< A `float`'s or a `double`'s two zeros are equal, and the call waits for its stream.
};

/// The index of the first least or greatest element. Waits.
std::size_t find_position(const char* operation, const range& column, scalar_type type,
                          bool of_greatest, search_rules rules = search_rules::own);

}  // namespace detail
LANEWISE_END_NAMESPACE
