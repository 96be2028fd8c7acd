// `argsort_from` and `sort_by`. The keys are copied, with their rows' numbers, and sorted in
// scratch. So nothing has changed when a bad one is found, and they may be among what is then
// reordered.
#include <array>
#include <lanewise/detail/abi/rows.hpp>
#include <optional>
#include <vector>

#include "core/call_frame.hpp"
#include "rows/map_positions.hpp"
#include "rows/permute.hpp"
#include "rows/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The frame of a sort. It gives `targets` the keys' length, calls `use(frame, written, pairs)`
/// unless that is zero, and writes the bins' offsets.
template <class Use>
void run_sort(const char* operation, list<target> targets, const sort_keys& keys,
              const sort_bins* bins, bool surveys, Use use) {
  const profiler_range named(operation);
  const list<const range> inputs(&keys, 1);
  std::vector<target> all(targets.begin(), targets.end());
  if (bins != nullptr) {
    require_representable(operation, bins->count, bins->offsets.element_bytes);
    require_can_count(operation, bins->offsets, keys.size + 1);
    all.push_back(bins->offsets);
  }
  const list<target> rows(all.data(), targets.size());
  const list<target> offsets(rows.end(), all.size() - rows.size());
  require_disjoint(operation, all, {}, overlap::none);
  require_disjoint(operation, offsets, inputs, overlap::none);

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

}  // namespace

void argsort(position_target order, const sort_keys& keys, const sort_bins* bins, bool is_checked) {
  constexpr const char* operation = "argsort_from";
  require_can_count(operation, order, keys.size);
  require_disjoint(operation, {&order, 1}, {&keys, 1}, overlap::none);
  run_sort(operation, {&order, 1}, keys, bins, is_checked,
           [](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             launch_map(frame.caller(), written[0].size, pairs.order(),
                        position_writer::of(written[0]));
           });
}

void sort_rows(list<target> columns, const sort_keys& keys, const sort_bins* bins,
               const order_options& options) {
  constexpr const char* operation = "sort_by";
  require_equal_sizes(operation, std::array<range, 2>{columns[0], keys});
  run_sort(operation, columns, keys, bins, options.is_checked,
           [&](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             order_options found = options;
             found.is_scattered = options.is_scattered || pairs.is_scattered();
             permute_rows(frame, written, pairs.order(), found);
           });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
