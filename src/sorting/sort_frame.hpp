// What the sorts share. The order is found in scratch before anything else is written. So nothing
// has changed when a bad key is found, and the keys may be among what is then reordered.
#pragma once

#include <lanewise/detail/abi/sorting.hpp>
#include <vector>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "sorting/bin_search.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The frame of a sort. It gives `targets` the keys' length. Unless that is zero, it leaves them
/// and the bins' offsets, which may be null, to `use(frame, written, offsets)`.
template <class Use>
void run_sort(const char* operation, list<target> targets, list<const range> sources,
              const sort_keys& keys, const sort_bins* bins, bool waits, Use use) {
  const profiler_range named(operation);
  column_list inputs(sources);
  inputs.push_back(keys);
  std::vector<target> all(targets.begin(), targets.end());
  if (bins != nullptr) {
    require_representable(operation, bins->count, bins->offsets.element_bytes);
    require_can_count(operation, bins->offsets, keys.size + 1);
    all.push_back(bins->offsets);
  }
  const list<target> rows(all.data(), targets.size());
  const list<target> offsets(rows.end(), all.size() - rows.size());
  require_disjoint(operation, all, sources, overlap::same_range);
  require_disjoint(operation, offsets, {&keys, 1}, overlap::none);

  const call_frame frame(operation, targets[0].where.stream, all, inputs);
  if (waits) {
    frame.require_can_wait();
  }
  target_sizing row_sizing(operation, rows, keys.size);
  target_sizing offset_sizing(operation, offsets, bins != nullptr ? bins->count + 1 : 0);
  frame.run([&] {
    if (keys.size > 0) {
      use(frame, rows, bins != nullptr ? offsets.begin() : nullptr);
    } else if (bins != nullptr) {
      launch_bin_search(frame.caller(), {}, offsets[0]);
    }
  });
  row_sizing.commit();
  offset_sizing.commit();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
