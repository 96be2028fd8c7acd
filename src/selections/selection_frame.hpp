// What the selections share. Each reads its whole selection before it writes, so that may be one of
// the columns.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/selection.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The frame of an operation that reads `sources`, and gives `targets` as many rows as
/// `work(frame)` returns.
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
      count = work(frame);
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

}  // namespace detail
LANEWISE_END_NAMESPACE
