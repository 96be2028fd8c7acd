#include <cstdint>

#include "core/position_checks.hpp"
#include "row_sets/named_rows.hpp"
#include "row_sets/positions_where.hpp"
#include "rows/repeats.hpp"
#include "sorting/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct ends_a_run {
  position_list keys;

  LANEWISE_DEVICE_INLINE bool operator[](std::size_t i) const {
    return i + 1 == keys.size || keys[i + 1] != keys[i];
  }
};

}  // namespace

bool names_a_row_twice(const char* operation, list<const target> targets, list<const range> inputs,
                       const positions& indices) {
  if (!indices.is_checked) {
    return false;
  }
  const call_frame frame(operation, indices.where.stream, targets, inputs);
  frame.require_can_wait();
  const std::size_t size = targets[0].size;
  if (!named_rows(frame, indices.size, limit_for(indices, size)).add(indices)) {
    return false;
  }
  require_indices(operation, targets, inputs, indices, size);
  return true;
}

// The sort is stable, so the last of a run of equal indices is the last in the list too.
last_mentions::last_mentions(const call_frame& frame, const positions& indices, std::size_t size) {
  const sorted_pairs pairs = sort_pairs(frame, radix_keys::below(frame, indices, size));
  const loan ends = positions_where(frame, indices.size, ends_a_run{pairs.keys});
  const position_list chosen = position_list::of(ends.elements());
  count_ = chosen.size;
  lists_ = frame.borrow({2 * count_, sizeof(std::uint64_t)});
  const range& all = lists_.elements();
  launch_map(frame.caller(), count_, chosen_entries{pairs.keys, chosen}, position_writer::of(all));
  launch_map(frame.caller(), count_, chosen_entries{pairs.order, chosen},
             position_writer::of(all.part(count_, count_)));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
