// The compiled operations that choose rows.
#pragma once

#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow);

}  // namespace detail
LANEWISE_END_NAMESPACE
