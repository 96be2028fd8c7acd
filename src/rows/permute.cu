// A gather in place goes by way of scratch. A large container then keeps the scratch as its
// storage, and anything else is copied back.
#include <algorithm>
#include <lanewise/detail/backend/block.hpp>
#include <optional>
#include <utility>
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

/// A spare for each kind of column and, if `wants_more`, for as many of the others as there is room
/// for within `most_bytes`. None if there is no room for the former.
std::vector<buffer> borrow_spares(const call& caller, list<target> columns, std::size_t most_bytes,
                                  bool wants_more) {
  std::vector<buffer> spares;
  const auto add_spare = [&](const buffer& column) {
    const std::size_t bytes = column.capacity() * column.elements().element_bytes;
    std::optional<buffer> spare = bytes > most_bytes ? std::nullopt : if_available(caller, [&] {
      return column.with_capacity(caller.operation, column.capacity());
    });
    if (!spare) {
      return false;
    }
    spares.emplace_back(*std::move(spare)).set_size(column.elements().size);
    most_bytes -= bytes;
    return true;
  };

  std::vector<const buffer*> others;
  for (const target& column : columns) {
    const auto same_size = std::find_if(spares.begin(), spares.end(), [&](const buffer& spare) {
      return spare.elements().element_bytes == column.element_bytes;
    });
    if (same_size != spares.end() && same_size->is_like(*column.owner)) {
      others.push_back(column.owner);
    } else if (same_size != spares.end() || !add_spare(*column.owner)) {
      return {};
    }
  }
  for (const buffer* column : others) {
    wants_more = wants_more && add_spare(*column);
  }
  return spares;
}

/// In each round, every spare takes a column's rows and its place. The old storage is then a spare.
void permute_by_exchanging(const call& caller, list<target> columns, const indexing& rows,
                           std::vector<buffer>& spares) {
  std::vector<target> left(columns.begin(), columns.end());
  while (!left.empty()) {
    std::vector<std::pair<buffer*, buffer*>> exchanges;
    column_list targets;
    column_list sources;
    for (buffer& spare : spares) {
      const auto column = std::find_if(
          left.begin(), left.end(), [&](const target& each) { return spare.is_like(*each.owner); });
      if (column != left.end()) {
        exchanges.emplace_back(&spare, column->owner);
        targets.push_back(spare.elements());
        sources.push_back(*column);
        left.erase(column);
      }
    }
    launch_element_copy(caller, targets, sources, rows.indices.size, rows);
    for (const auto& [spare, owner] : exchanges) {
      std::swap(*spare, *owner);
    }
  }
}

}  // namespace

void permute_rows(const call_frame& frame, list<target> columns, const position_list& order,
                  const order_options& options) {
  const call& caller = frame.caller();
  const column_list ranges(columns);
  const std::size_t table_bytes = bytes_of(ranges);
  const indexing rows{indexed::source, order};
  const auto try_whole_table = [&] {
    return options.saves_memory ? std::nullopt : try_borrow(frame, columns[0], {table_bytes, 1});
  };

  if (options.is_scattered && !runs_cpu_loops()) {  // A CPU's caches gain nothing from records.
    if (const auto plan = gather_plan::if_it_pays(ranges, ranges, order.size)) {
      if (const std::optional<buffer> room = try_whole_table()) {
        plan->launch_packed(caller, room->elements().data, rows);
        permute_by_copying(caller, plan->direct_targets, rows, *room);
        return;
      }
    }
  }

  // Storage stays with its stream, and the members of a set may each have their own.
  const auto can_exchange = [&](const target& column) {
    return column.owner != nullptr && column.where.stream == caller.stream;
  };
  const std::size_t exchanging_from =
      runs_cpu_loops() ? tuning::cpu_large_table_bytes : tuning::exchange_from_bytes;
  if (table_bytes >= exchanging_from && std::all_of(columns.begin(), columns.end(), can_exchange)) {
    // A CPU gains nothing from fewer rounds, and Linux may grant memory that it does not have.
    const bool wants_more = !options.saves_memory && !runs_cpu_loops();
    std::vector<buffer> spares = borrow_spares(caller, columns, table_bytes, wants_more);
    if (!spares.empty()) {
      permute_by_exchanging(caller, columns, rows, spares);
      return;
    }
  }

  std::optional<buffer> room = try_whole_table();
  if (!room) {
    const auto is_narrower = [](const range& a, const range& b) { return a.bytes() < b.bytes(); };
    room = borrow(frame, columns[0],
                  {std::max_element(columns.begin(), columns.end(), is_narrower)->bytes(), 1});
  }
  permute_by_copying(caller, ranges, rows, *room);
}

void permute(list<target> columns, const positions& order, const order_options& options) {
  constexpr const char* operation = "permute";
  const list<const range> inputs(&order, 1);
  require_equal_sizes(operation, std::array<range, 2>{columns[0], order});
  require_indices(operation, columns, inputs, order, order.size);
  write_targets(
      operation, columns[0].where.stream, columns, order.size, inputs, overlap::any_same_range,
      [&](const call_frame& frame, list<const range> /*written*/) {
        require_no_capture(frame.caller(), "borrow memory for its rows");
        const auto is_order = [&](const range& column) { return is_same_range(column, order); };
        if (std::none_of(columns.begin(), columns.end(), is_order)) {
          permute_rows(frame, columns, position_list::of(order), options);
          return;
        }
        const buffer room = borrow(frame, columns[0], {order.size, order.element_bytes});
        const range copy = room.elements().part(0, order.size);
        launch_copy(frame.caller(), {&copy, 1}, inputs);
        permute_rows(frame, columns, position_list::of(copy), options);
      });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
