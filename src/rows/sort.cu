// `argsort_from`, `sort_from` and `sort_by`. The keys are copied, with their rows' numbers, and
// sorted in scratch. So nothing has changed when a bad one is found, and they may be among what is
// then reordered.
#include <array>
#include <lanewise/detail/abi/rows.hpp>
#include <optional>
#include <vector>

#include "core/call_frame.hpp"
#include "rows/gather.hpp"
#include "rows/map_positions.hpp"
#include "rows/permute.hpp"
#include "rows/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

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
  require_no_capture(frame.caller(), "borrow memory for its keys");
  if (surveys) {
    frame.require_can_wait();
  }
  target_sizing row_sizing(operation, rows, keys.size);
  target_sizing offset_sizing(operation, offsets, bins != nullptr ? bins->count + 1 : 0);
  frame.run([&] {
    std::optional<sorted_pairs> pairs;
    if (keys.size > 0) {
      use(frame, rows, pairs.emplace(frame, rows[0], keys, bins, surveys));
    }
    for (const target& starts : offsets) {
      launch_bin_search(frame.caller(), pairs ? pairs->keys() : position_list{}, starts);
    }
  });
  row_sizing.commit();
  offset_sizing.commit();
}

/// Row `i` of each target becomes row `order[i]` of its source, which may be the target itself.
void move_rows(const call_frame& frame, list<target> targets, list<const range> sources,
               const position_list& order, const order_options& options) {
  column_list in_place;
  column_list other_targets;
  column_list other_sources;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].data == sources[i].data) {
      in_place.push_back(targets[i]);
    } else {
      other_targets.push_back(targets[i]);
      other_sources.push_back(sources[i]);
    }
  }
  if (in_place.size() > 0) {  // These go first, since only they can run out of memory.
    permute_rows(frame, targets[0], in_place, order, options);
  }
  if (other_targets.size() > 0) {  // A CPU's caches gain nothing from records.
    gather_rows(frame, targets[0], other_targets, other_sources, order,
                options.is_scattered && !options.saves_memory && !runs_cpu_loops());
  }
}

}  // namespace

void argsort(position_target order, const sort_keys& keys, const sort_bins* bins, bool is_checked) {
  constexpr const char* operation = "argsort_from";
  require_can_count(operation, order, keys.size);
  require_disjoint(operation, {&order, 1}, {&keys, 1}, overlap::none);
  run_sort(operation, {&order, 1}, {}, keys, bins, is_checked,
           [](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             launch_map(frame.caller(), written[0].size, pairs.order(),
                        position_writer::of(written[0]));
           });
}

void sort_rows(const char* operation, list<target> targets, list<const range> sources,
               const sort_keys& keys, const sort_bins* bins, const order_options& options) {
  require_equal_sizes(operation, std::array<range, 2>{sources[0], keys});
  run_sort(operation, targets, sources, keys, bins, options.is_checked,
           [&](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             order_options found = options;
             found.is_scattered = options.is_scattered || pairs.is_scattered();
             move_rows(frame, written, sources, pairs.order(), found);
           });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
