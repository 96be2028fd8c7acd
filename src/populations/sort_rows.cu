// A population's `sort_by`. It sorts a key for each row of the capacity. Those beyond the present
// rows have the last bin, so a stable sort leaves them last, and only the present rows move.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/tile/search.hpp>
#include <utility>

#include "core/position_checks.hpp"
#include "populations/books.hpp"
#include "populations/row_copy.hpp"
#include "populations/scratch_layout.hpp"
#include "sorting/sorted_pairs.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct present_bin_start {
  roll rows;
  position_list keys;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t bin) const {
    return partition_point(rows.usable(), [&](std::size_t row) { return keys[row] < bin; });
  }
};

sorted_pairs sort_row_keys(const call_frame& frame, const roll& rows, std::size_t bin_count,
                           callback<const call&, const roll&, const range&> launch_keys) {
  loan bins = frame.borrow({rows.capacity, position_bytes_for(bin_count)});
  launch_keys(frame.caller(), rows, bins.elements());
  radix_keys keys = radix_keys::below(frame, bins.elements(), std::max<std::size_t>(bin_count, 1));
  keys.copy = std::move(bins);
  return sort_pairs(frame, std::move(keys));
}

void move_present_rows(const call_frame& frame, const roll& rows, list<const range> columns,
                       const position_list& order) {
  column_list copies;
  const loan room = scratch_layout::borrow(
      frame, [&](scratch_layout& layout) { copies = layout.columns_like(columns, rows.capacity); });
  launch_present_copy(frame.caller(), rows, copies, columns, order);
  launch_present_copy(frame.caller(), rows, columns, copies);
}

}  // namespace

void sort_population(const population_ref& rows, const sort_bins& bins,
                     callback<const call&, const roll&, const range&> launch_keys) {
  constexpr const char* operation = "sort_by";
  const profiler_range named(operation);
  require_representable(operation, bins.count, bins.offsets.element_bytes);
  require_can_count(operation, bins.offsets, rows.capacity() + 1);
  std::vector<target> all = all_room(rows);
  const column_list columns(list<const target>{all});
  target& offsets = all.emplace_back(bins.offsets);
  require_disjoint(operation, all, {}, overlap::none);

  const call_frame frame(operation, columns[0].where.stream, all, {});
  const roll present = open_roll(operation, rows);
  target_sizing sizing(operation, {&offsets, 1}, bins.count + 1);
  frame.run([&] {
    sorted_pairs sorted;
    if (present.capacity > 0) {
      sorted = sort_row_keys(frame, present, bins.count, launch_keys);
      move_present_rows(frame, present, columns, sorted.order);
    }
    launch_map<1>(frame.caller(), offsets.size, present_bin_start{present, sorted.keys},
                  position_writer::of(offsets));
  });
  sizing.commit();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
