// The frame around a kernel that calls a user's function on each row, or on each index.
#include <lanewise/detail/abi/functions.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void run_on_rows(const char* operation, stream_ref stream, list<target> targets, std::size_t size,
                 list<const range> inputs, callback<const call&, list<const range>> launch) {
  require_equal_sizes(operation, inputs);
  write_targets(operation, stream, targets, size, inputs, overlap::any_same_range,
                [&](const call_frame& frame, list<const range> written) {
                  column_list operands(written);
                  operands.append(inputs);
                  launch(frame.caller(), operands);
                });
}

void run_on_indices(std::size_t count, stream_ref stream, callback<const call&> launch) {
  constexpr const char* operation = "for_each_index";
  require_representable(operation, count, 1);
  write_targets(
      operation, stream, {}, count, {}, overlap::none,
      [&](const call_frame& frame, list<const range> /*none*/) { launch(frame.caller()); });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
