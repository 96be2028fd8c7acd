// Gathers rows into other columns, within the frame of a call.
#pragma once

#include <lanewise/detail/abi/range.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Row `i` of the targets becomes row `indices[i]` of the sources. If it `may_borrow`, the rows go
/// by way of records where that pays and there is room.
void gather_rows(const call_frame& frame, const target& on_behalf_of, list<const range> targets,
                 list<const range> sources, const position_list& indices, bool may_borrow);

}  // namespace detail
LANEWISE_END_NAMESPACE
