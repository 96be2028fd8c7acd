// The tuned constants of the tools that the families share.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// What a block holds while it waits for its turn to write. Eight of these fill a multiprocessor. A
/// third less loses 7%, and a third more gains 1%.
inline constexpr int relay_tile_bytes = 24576;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
