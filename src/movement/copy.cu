// `copy_from` and `copy_to`, which choose a kernel by how the elements lie.
#include <algorithm>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>

#include "backend/memory.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "movement/move_kernel.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Never on the host back end, where that is the pool.
bool is_pinned(const target& column) {
  return column.owner != nullptr && column.owner->resource() == pinned_resource() &&
         pinned_resource() != pool_resource();
}

/// A kernel would hold every multiprocessor while it waits for the bus. The copy engine leaves them
/// to other streams.
void start_transfers(const call& caller, list<const range> targets, list<const range> sources) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].data != sources[i].data) {
      start_transfer(caller, targets[i].data, sources[i].data, sources[i].bytes());
    }
  }
}

/// All of an operand's columns have one kind of pitch, so the first stands for them.
void copy_on(const char* operation, stream_ref stream, list<target> targets,
             list<const range> sources) {
  if (targets[0].is_contiguous() && sources[0].reversed().is_contiguous()) {
    column_list forwards;
    for (const range& source : sources) {
      forwards.push_back(source.reversed());
    }
    reverse(operation, targets, forwards);
    return;
  }
  write_targets(operation, stream, targets, sources[0].size, sources, overlap::same_range,
                [&](const call_frame& frame, list<const range> written) {
                  if (written[0].is_contiguous() && sources[0].is_contiguous()) {
                    const bool to_host = std::any_of(targets.begin(), targets.end(), is_pinned);
                    (to_host ? start_transfers : launch_copy)(frame.caller(), written, sources);
                  } else if (written[0].data != sources[0].data) {
                    launch_element_copy(frame.caller(), written, sources, sources[0].size);
                  }
                });
}

}  // namespace

void launch_copy(const call& caller, list<const range> targets, list<const range> sources) {
  if (runs_on_one_core()) {  // The C library bypasses the caches for a large column.
    start_transfers(caller, targets, sources);
    return;
  }
  launch_for_columns<move_kernel<move_order::same, const std::byte>>(
      caller, targets.size(), [&](std::size_t i, auto add) {
        if (targets[i].data != sources[i].data) {
          const auto kernel = kernel_for_runs<const std::byte>(targets[i].data, sources[i].data,
                                                               sources[i].bytes());
          add(kernel, kernel.tiles_per_run);
        }
      });
}

void copy(const char* operation, list<target> targets, list<const range> sources) {
  copy_on(operation, targets[0].where.stream, targets, sources);
}

void copy_out(target destination, const range& field) {
  constexpr const char* operation = "copy_to";
  copy_on(operation, stream_into(operation, destination, field), {&destination, 1}, {&field, 1});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
