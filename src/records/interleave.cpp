// `interleave_from`, of columns into an array and of tables into a table.
#include <array>
#include <lanewise/detail/abi/records.hpp>

#include "core/call_frame.hpp"
#include "records/launchers.hpp"
#include "records/layout.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Interleaves column `which` of each table.
void interleave_column(const call& caller, list<const range> targets, list<const range> sources,
                       std::size_t which) {
  const std::size_t element_bytes = targets[which].element_bytes;
  column_list columns;
  std::array<std::size_t, max_interleaved_columns> offsets{};
  for (std::size_t i = which; i < sources.size(); i += targets.size()) {
    offsets[columns.size()] = columns.size() * element_bytes;
    columns.push_back(sources[i]);
  }
  launch_conversion(caller, direction::to_records,
                    {targets[which].data,
                     {columns.size() * element_bytes, {offsets.data(), columns.size()}},
                     columns,
                     sources[0].size});
}

}  // namespace

void interleave(target records, const record_layout& layout, list<const range> columns) {
  constexpr const char* operation = "interleave_from";
  require_equal_sizes(operation, columns);
  write_targets(operation, records.where.stream, {&records, 1},
                size_for_rows(operation, columns[0].size, records, layout), columns, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  if (is_pair(columns, layout.bytes)) {
                    launch_interleave_pairs(frame.caller(), written, columns);
                  } else {
                    launch_conversion(frame.caller(), direction::to_records,
                                      {records.data, layout, columns, columns[0].size});
                  }
                });
}

void interleave_tables(list<target> targets, list<const range> sources) {
  constexpr const char* operation = "interleave_from";
  require_equal_sizes(operation, sources);
  const std::size_t table_count = sources.size() / targets.size();
  bool are_pairs = table_count == 2;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const std::size_t row_bytes = targets[i].element_bytes * table_count;
    require_representable(operation, sources[0].size, row_bytes);
    are_pairs =
        are_pairs && is_pair(std::array{sources[i], sources[targets.size() + i]}, row_bytes);
  }

  write_targets(operation, targets[0].where.stream, targets, sources[0].size * table_count, sources,
                overlap::none, [&](const call_frame& frame, list<const range> written) {
                  if (are_pairs) {
                    launch_interleave_pairs(frame.caller(), written, sources);
                    return;
                  }
                  for (std::size_t i = 0; i < written.size(); ++i) {
                    interleave_column(frame.caller(), written, sources, i);
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
