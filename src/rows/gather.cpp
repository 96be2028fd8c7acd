// Gathers: straight from the columns or, for scattered indices, by way of records.
#include "rows/gather.hpp"

#include <lanewise/detail/abi/rows.hpp>
#include <optional>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "rows/borrow.hpp"
#include "rows/gather_by_records.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void gather_rows(const call_frame& frame, const target& on_behalf_of, list<const range> targets,
                 list<const range> sources, const position_list& indices, bool may_borrow) {
  const indexing rows{indexed::source, indices};
  const auto plan =
      may_borrow ? gather_plan::if_it_pays(targets, sources, indices.size) : std::nullopt;
  const auto records = plan ? try_borrow(frame, on_behalf_of, plan->records()) : std::nullopt;
  if (plan && records) {
    plan->launch(frame.caller(), records->elements().data, rows);
  } else {
    launch_element_copy(frame.caller(), targets, sources, indices.size, rows);
  }
}

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow) {
  constexpr const char* operation = "gather_from";
  column_list inputs(sources);
  inputs.push_back(indices);
  require_indices(operation, targets, inputs, indices, sources[0].size);
  write_targets(operation, targets[0].where.stream, targets, indices.size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  gather_rows(frame, targets[0], written, sources, position_list::of(indices),
                              may_borrow);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
