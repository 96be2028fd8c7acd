// What the sorts share. The keys are copied, with their rows' numbers, and sorted in scratch. So
// nothing has changed when a bad one is found, and they may be among what is then reordered.
#pragma once

#include <lanewise/detail/abi/sorting.hpp>
#include <optional>
#include <vector>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "sorting/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The frame of a sort. It gives `targets` the keys' length, calls `use(frame, written, pairs)`
/// unless that is zero, and writes the bins' offsets.
template <class Use>
void run_sort(const char* operation, list<target> targets, list<const range> sources,
              const sort_keys& keys, const sort_bins* bins, bool surveys, Use use) {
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
  if (surveys) {
    frame.require_can_wait();
  }
  target_sizing row_sizing(operation, rows, keys.size);
  target_sizing offset_sizing(operation, offsets, bins != nullptr ? bins->count + 1 : 0);
  frame.run([&] {
    std::optional<sorted_pairs> pairs;
    if (keys.size > 0) {
      use(frame, rows, pairs.emplace(frame, keys, bins, surveys));
    }
    for (const target& starts : offsets) {
      launch_bin_search(frame.caller(), pairs ? pairs->keys() : position_list{}, starts);
    }
  });
  row_sizing.commit();
  offset_sizing.commit();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
