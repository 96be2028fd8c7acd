// `pack_from`.
#include <lanewise/detail/abi/records.hpp>

#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "records/launchers.hpp"
#include "records/layout.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void pack(target records, const record_layout& layout, list<const range> columns,
          const positions& indices) {
  constexpr const char* operation = "pack_from";
  column_list inputs(columns);
  inputs.push_back(indices);
  require_indices(operation, {&records, 1}, inputs, indices, columns[0].size);
  write_targets(operation, records.where.stream, {&records, 1},
                size_for_rows(operation, indices.size, records, layout), inputs, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  launch_conversion(frame.caller(), direction::to_records,
                                    {records.data,
                                     layout,
                                     columns,
                                     indices.size,
                                     {indexed::source, position_list::of(indices)}});
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
