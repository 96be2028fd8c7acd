// The frame around a kernel that calls a user's function on each row.
#include <lanewise/detail/abi/functions.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void run_on_rows(const char* operation, stream_ref stream, list<target> targets,
                 list<const range> inputs, callback<const call&, list<const range>> launch) {
  require_equal_sizes(operation, inputs);
  write_targets(operation, stream, targets, inputs.size() > 0 ? inputs[0].size : targets[0].size,
                inputs, overlap::any_same_range,
                [&](const call_frame& frame, list<const range> written) {
                  column_list operands(written);
                  operands.append(inputs);
                  launch(frame.caller(), operands);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
