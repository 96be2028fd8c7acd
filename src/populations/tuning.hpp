// The tuned constants of an update's second launch.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The lanes of a block, and so the most runs, whose totals one block adds up in one step.
inline constexpr int plan_lanes = 512;

/// The groups that a lane takes in a step. A run is at least one step, so up to 65,536 rows need no
/// second level.
inline constexpr int planned_groups_per_lane = 4;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
