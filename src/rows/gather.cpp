// Gathers: straight from the columns or, for scattered indices, by way of records.
#include <lanewise/detail/abi/rows.hpp>
#include <optional>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "rows/borrow.hpp"
#include "rows/gather_by_records.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Returns whether it did the work.
bool gather_by_records(const call_frame& frame, list<target> targets, list<const range> sources,
                       const indexing& rows) {
  const auto plan = gather_plan::if_it_pays(column_list(targets), sources, rows.indices.size);
  const std::optional<buffer> scratch =
      plan ? try_borrow(frame, targets[0], plan->records()) : std::nullopt;
  if (!plan || !scratch) {
    return false;
  }
  plan->launch(frame.caller(), scratch->elements().data, rows);
  return true;
}

}  // namespace

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow) {
  constexpr const char* operation = "gather_from";
  column_list inputs(sources);
  inputs.push_back(indices);
  require_indices(operation, targets, inputs, indices, sources[0].size);
  write_targets(operation, targets[0].where.stream, targets, indices.size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  const indexing rows{indexed::source, position_list::of(indices)};
                  if (!may_borrow || !gather_by_records(frame, targets, sources, rows)) {
                    launch_element_copy(frame.caller(), written, sources, indices.size, rows);
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
