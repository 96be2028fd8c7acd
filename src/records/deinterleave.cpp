// `deinterleave_from` and `deinterleave_into`.
#include <lanewise/detail/abi/records.hpp>

#include "core/call_frame.hpp"
#include "records/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void deinterleave(const char* operation, list<target> columns, const range& records,
                  const record_layout& layout) {
  write_targets(operation, stream_into(operation, columns[0], records), columns,
                rows_in(operation, records, layout), {&records, 1}, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  launch_conversion(frame.caller(), direction::to_columns,
                                    {records.data, layout, written, written[0].size});
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
