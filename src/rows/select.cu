// `remove_if`, `select_from` and `indices_from`. Each reads its whole selection before it writes,
// so that may be one of the columns.
#include <lanewise/detail/abi/rows.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "rows/compaction.hpp"
#include "rows/removal.hpp"
#include "rows/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The frame of an operation that reads `sources`, and gives `targets` as many rows as
/// `work(caller)` returns.
template <class Work>
std::size_t write_some_rows(const char* operation, list<target> targets, list<const range> sources,
                            const selection& chosen, Work work) {
  const profiler_range named(operation);
  column_list inputs(sources);
  inputs.append(chosen.inputs);
  require_equal_sizes(operation, inputs);
  require_disjoint(operation, targets, sources, overlap::same_range);
  const call_frame frame(operation, targets[0].where.stream, targets, inputs);
  frame.require_can_wait();

  std::size_t count = 0;
  frame.run([&] {
    if (inputs[0].size > 0) {
      count = work(frame.caller());
    } else {
      wait(frame.caller());
    }
  });
  for (const target& column : targets) {
    if (column.owner != nullptr) {
      column.owner->set_size(count);
    }
  }
  return count;
}

/// Calls `launch(written)` once the targets have room for `count` rows.
template <class Launch>
void launch_with_room(const call& caller, list<target> targets, std::size_t count, Launch launch) {
  for (target& column : targets) {
    if (column.owner == nullptr && column.size < count) {
      fail<std::invalid_argument>(caller.operation, "the target has room for ", column.size,
                                  " elements, but ", count, " are chosen");
    }
    column.size = count;
  }
  target_sizing sizing(caller.operation, targets, count);
  if (count > 0) {
    launch(column_list(targets));
  }
  sizing.commit();
}

}  // namespace

std::size_t remove_rows(list<target> columns, const selection& chosen, bool keeps_order) {
  const column_list rows(columns);
  const std::size_t size = columns[0].size;
  return write_some_rows("remove_if", columns, rows, chosen, [&](const call& caller) {
    removal job(caller, rows, chosen, keeps_order);
    job.launch();
    return size - job.count();
  });
}

std::size_t select_rows(list<target> targets, list<const range> sources, const selection& chosen) {
  const std::size_t size = sources[0].size;
  return write_some_rows("select_from", targets, sources, chosen, [&](const call& caller) {
    const std::size_t in_place_bytes = compaction{column_list(targets), sources}.scratch_bytes();
    counted_selection counted(caller, chosen, in_place_bytes);
    const std::size_t count = counted.read_totals().chosen;
    launch_with_room(caller, targets, count, [&](list<const range> written) {
      if (in_place_bytes > 0 || count >= size / tuning::sparse_selection_share) {
        compaction{written, sources}.launch(caller, counted.rows(), counted.extra());
        return;
      }
      scratch_lease lease(caller);
      const range rows = room_for_positions(lease, count, size);
      list_all(caller, counted.rows(), size, rows);
      launch_element_copy(caller, written, sources, count,
                          {indexed::source, position_list::of(rows)});
    });
    return count;
  });
}

std::size_t select_indices(position_target indices, const selection& chosen) {
  constexpr const char* operation = "indices_from";
  const std::size_t size = chosen.inputs[0].size;
  require_can_count(operation, indices, size);
  const list<target> targets(&indices, 1);
  return write_some_rows(operation, targets, {}, chosen, [&](const call& caller) {
    counted_selection counted(caller, chosen);
    const std::size_t count = counted.read_totals().chosen;
    launch_with_room(caller, targets, count, [&](list<const range> written) {
      list_all(caller, counted.rows(), size, written[0]);
    });
    return count;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
