// Reorders a table's rows in place, within the frame of a call.
#pragma once

#include <lanewise/detail/abi/sorting.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Row `i` becomes the old row `order[i]`, where `order` lies apart from the columns. It borrows
/// all that it needs before it launches anything.
void permute_rows(const call_frame& frame, list<const range> columns, const position_list& order,
                  const order_options& options);

}  // namespace detail
LANEWISE_END_NAMESPACE
