#include "sorting/sort_frame.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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

}  // namespace detail
LANEWISE_END_NAMESPACE
