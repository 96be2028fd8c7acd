// A sort of keys that are nearly in order, by way of their runs of equal keys.
#pragma once

#include <optional>

#include "core/call_frame.hpp"
#include "sorting/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct sorted_runs {
  sorted_pairs runs;  ///< Each run's key and number.
  loan places;        ///< Where the rows of each start in the order, and then where the last end.
  loan order;         ///< Of the rows, unless a target took it.
};

/// Gives the order of `sort_pairs`, or nothing if the runs are too short to gain by. It waits.
[[nodiscard]] std::optional<sorted_runs> sort_by_runs(const call_frame& frame,
                                                      const radix_keys& keys,
                                                      const sort_targets& targets);

}  // namespace detail
LANEWISE_END_NAMESPACE
