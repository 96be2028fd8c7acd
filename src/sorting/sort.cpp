// `sort_from`, and `sort_by`, which is the same with the target for its source.
#include <array>

#include "records/gather_plan.hpp"
#include "sorting/key_order.hpp"
#include "sorting/permute.hpp"
#include "sorting/sort_frame.hpp"
#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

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
    permute_rows(frame, in_place, order, options);
  }
  if (other_targets.size() > 0) {
    gather_rows(frame, other_targets, other_sources, order,
                options.is_scattered && !options.saves_memory && tuning::moves_whole_rows.here());
  }
}

}  // namespace

void sort_rows(const char* operation, list<target> targets, list<const range> sources,
               const sort_keys& keys, const sort_bins* bins, const order_options& options) {
  require_equal_sizes(operation, std::array<range, 2>{sources[0], keys});
  // Only rows that go by way of records need a sample, but a sort that may wait always does.
  const bool wants_sample =
      bins == nullptr || bytes_of(sources) >= tuning::gather_by_records_from_bytes;
  run_sort(operation, targets, sources, keys, bins, options.is_checked,
           [&](const call_frame& frame, list<target> written, const range* offsets) {
             const key_order order(frame, keys, bins, options.is_checked, wants_sample);
             order_options found = options;
             found.is_scattered = options.is_scattered || order.is_scattered();
             move_rows(frame, written, sources, order.rows(), found);
             if (offsets != nullptr) {
               order.launch_offsets(frame.caller(), *offsets);
             }
           });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
