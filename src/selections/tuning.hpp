// The tuned constants of the selections.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// Where fewer than one row in so many is chosen, `select_from` lists and gathers them: 2.5 times
/// as fast at one in fifty.
inline constexpr std::size_t sparse_selection_share = 5;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
