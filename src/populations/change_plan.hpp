#pragma once

#include <lanewise/detail/abi/populations.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The second launch of an `update`: totals the changes, and gives each population its new size.
void launch_change_plans(const call& caller, const parent_log& parents,
                         list<const update_part> parts);

}  // namespace detail
LANEWISE_END_NAMESPACE
