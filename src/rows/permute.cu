// A gather in place goes into scratch and is copied back, so the elements keep their addresses.
#include <algorithm>
#include <lanewise/detail/backend/block.hpp>
#include <optional>
#include <vector>

#include "core/position_checks.hpp"
#include "rows/borrow.hpp"
#include "rows/gather_by_records.hpp"
#include "rows/permute.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Gathers as many columns at a time as `room` holds, which is at least the widest.
void permute_by_copying(const call& caller, list<const range> columns, const indexing& rows,
                        const buffer& room) {
  const std::vector<std::size_t> turns = by_alignment(columns);
  for (auto next = turns.begin(); next != turns.end();) {
    column_list own;
    column_list copies;
    for (std::size_t used = 0;
         next != turns.end() && used + columns[*next].bytes() <= room.capacity(); ++next) {
      const range& column = columns[*next];
      own.push_back(column);
      copies.push_back({room.elements().data + used, column.size, column.element_bytes, {}});
      used += column.bytes();
    }
    launch_element_copy(caller, copies, own, rows.indices.size, rows);
    launch_copy(caller, own, copies);
  }
}

}  // namespace

void permute_rows(const call_frame& frame, const target& on_behalf_of, list<const range> columns,
                  const position_list& order, const order_options& options) {
  const indexing rows{indexed::source, order};
  // A CPU gains nothing from fewer rounds, and Linux may grant memory that it does not have.
  const std::optional<buffer> room = options.saves_memory || runs_cpu_loops()
                                         ? std::nullopt
                                         : try_borrow(frame, on_behalf_of, {bytes_of(columns), 1});
  if (!room) {
    const auto is_narrower = [](const range& a, const range& b) { return a.bytes() < b.bytes(); };
    const range& widest = *std::max_element(columns.begin(), columns.end(), is_narrower);
    permute_by_copying(frame.caller(), columns, rows,
                       borrow(frame, on_behalf_of, {widest.bytes(), 1}));
  } else if (const auto plan = options.is_scattered
                                   ? gather_plan::if_it_pays(columns, columns, order.size)
                                   : std::nullopt) {
    plan->launch_packed(frame.caller(), room->elements().data, rows);
    permute_by_copying(frame.caller(), plan->direct_targets, rows, *room);
  } else {
    permute_by_copying(frame.caller(), columns, rows, *room);
  }
}

void permute(list<target> columns, const positions& order, const order_options& options) {
  constexpr const char* operation = "permute";
  const list<const range> inputs(&order, 1);
  require_equal_sizes(operation, std::array<range, 2>{columns[0], order});
  require_indices(operation, columns, inputs, order, order.size);
  write_targets(operation, columns[0].where.stream, columns, order.size, inputs,
                overlap::any_same_range, [&](const call_frame& frame, list<const range> written) {
                  require_no_capture(frame.caller(), "borrow memory for its rows");
                  const auto is_order = [&](const range& column) {
                    return is_same_range(column, order);
                  };
                  if (std::none_of(columns.begin(), columns.end(), is_order)) {
                    permute_rows(frame, columns[0], written, position_list::of(order), options);
                    return;
                  }
                  const buffer room = borrow(frame, columns[0], {order.size, order.element_bytes});
                  const range copy = room.elements().part(0, order.size);
                  launch_copy(frame.caller(), {&copy, 1}, inputs);
                  permute_rows(frame, columns[0], written, position_list::of(copy), options);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
