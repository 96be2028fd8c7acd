// `gather_from`: straight from the columns or, for scattered indices, by way of records.
#include <lanewise/detail/abi/rows.hpp>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "records/gather_plan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow) {
  constexpr const char* operation = "gather_from";
  column_list inputs(sources);
  inputs.push_back(indices);
  require_indices(operation, targets, inputs, indices, sources[0].size);
  write_targets(operation, targets[0].where.stream, targets, indices.size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  gather_rows(frame, written, sources, position_list::of(indices), may_borrow);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
