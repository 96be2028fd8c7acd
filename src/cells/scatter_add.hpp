// The launches of `scatter_add_from` for `float` and `double`.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Adds one value or more, `slice_size` at a time. The result does not depend on that.
template <class Float>
void launch_floating_adds(const call_frame& frame, const range& cells, const range& values,
                          const range& indices, std::size_t slice_size);

}  // namespace detail
LANEWISE_END_NAMESPACE
