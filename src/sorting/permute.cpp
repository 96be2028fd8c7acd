// `permute` is a gather in place. It goes into scratch and is copied back, so the elements keep
// their addresses.
#include "sorting/permute.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/position_checks.hpp"
#include "records/gather_plan.hpp"
#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Gathers as many columns at a time as `room` holds, which is at least the widest.
void permute_by_copying(const call& caller, list<const range> columns, const indexing& rows,
                        const loan& room) {
  const std::vector<std::size_t> turns = by_alignment(columns);
  for (auto next = turns.begin(); next != turns.end();) {
    column_list own;
    column_list copies;
    for (std::size_t used = 0;
         next != turns.end() && used + columns[*next].bytes() <= room.elements().size; ++next) {
      const range& column = columns[*next];
      own.push_back(column);
      copies.push_back({room.data() + used, column.size, column.element_bytes, {}});
      used += column.bytes();
    }
    launch_element_copy(caller, copies, own, rows.indices.size, rows);
    launch_copy(caller, own, copies);
  }
}

std::size_t bytes_of_widest(list<const range> columns) {
  const auto is_narrower = [](const range& a, const range& b) { return a.bytes() < b.bytes(); };
  return std::max_element(columns.begin(), columns.end(), is_narrower)->bytes();
}

/// Moves all the columns in one round, and scattered rows by way of records. `room` holds them all.
void permute_whole_rows(const call_frame& frame, list<const range> columns, const indexing& rows,
                        bool is_scattered, const loan& room) {
  const auto plan = is_scattered ? gather_plan::for_call(frame, columns, columns, rows.indices.size)
                                 : std::nullopt;
  if (plan) {
    plan->launch_packed(frame.caller(), room.data(), rows);
    columns = plan->direct_targets;
  }
  permute_by_copying(frame.caller(), columns, rows, room);
}

}  // namespace

void permute_rows(const call_frame& frame, list<const range> columns, const position_list& order,
                  const order_options& options) {
  const indexing rows{indexed::source, order};
  const bool wants_all = tuning::moves_whole_rows.here() && !options.saves_memory;
  if (const loan room = wants_all ? frame.try_borrow({bytes_of(columns), 1}) : loan()) {
    permute_whole_rows(frame, columns, rows, options.is_scattered, room);
  } else {
    permute_by_copying(frame.caller(), columns, rows, frame.borrow(bytes_of_widest(columns)));
  }
}

void permute(list<target> columns, const positions& order, const order_options& options) {
  constexpr const char* operation = "permute";
  const list<const range> inputs(&order, 1);
  require_equal_sizes(operation, std::array<range, 2>{columns[0], order});
  require_indices(operation, columns, inputs, order, order.size);
  write_targets(operation, columns[0].where.stream, columns, order.size, inputs,
                overlap::any_same_range, [&](const call_frame& frame, list<const range> written) {
                  const auto is_order = [&](const range& column) {
                    return is_same_range(column, order);
                  };
                  if (std::none_of(columns.begin(), columns.end(), is_order)) {
                    permute_rows(frame, written, position_list::of(order), options);
                    return;
                  }
                  const loan room = frame.borrow({order.size, order.element_bytes});
                  const range& copy = room.elements();
                  launch_copy(frame.caller(), {&copy, 1}, inputs);
                  permute_rows(frame, written, position_list::of(copy), options);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
