// Copies of rows whose number, or whose place, only the device knows.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/census.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// For each row that may change, row `i` of the targets becomes row `order[i]` of the sources, or
/// row `i` if there is no order.
void launch_present_copy(const call& caller, const roll& rows, list<const range> targets,
                         list<const range> sources, const position_list& order = {});

/// Copies the sources, which lie at any pitch, to the end of the population's columns, if they fit.
void launch_tail_copy(const call& caller, const roll& rows, list<const range> columns,
                      list<const range> sources);

}  // namespace detail
LANEWISE_END_NAMESPACE
