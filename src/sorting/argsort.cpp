#include "sorting/key_order.hpp"
#include "sorting/sort_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void argsort(position_target order, const sort_keys& keys, const sort_bins* bins, bool is_checked) {
  constexpr const char* operation = "argsort_from";
  require_can_count(operation, order, keys.size);
  require_disjoint(operation, {&order, 1}, {&keys, 1}, overlap::none);
  run_sort(operation, {&order, 1}, {}, keys, bins, is_checked,
           [&](const call_frame& frame, list<target> written, const range* offsets) {
             key_order(frame, keys, bins, is_checked, false, {written.begin(), offsets});
           });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
