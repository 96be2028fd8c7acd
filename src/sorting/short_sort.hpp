// Our own radix sort, for few pairs and for graphs.
#pragma once

#include "backend/radix_sort.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// As `job.launch`. It takes two launches for each digit, at any length.
[[nodiscard]] int launch_short_sort(const call_frame& frame, const radix_sort& job);

}  // namespace detail
LANEWISE_END_NAMESPACE
