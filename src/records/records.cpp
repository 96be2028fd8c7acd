// The operations between columns and interleaved arrays.
#include <array>
#include <lanewise/detail/abi/records.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "records/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The elements of an array that holds `row_count` rows, as records or as plain elements.
std::size_t size_for_rows(const char* operation, std::size_t row_count, const range& records,
                          const record_layout& layout) {
  require_representable(operation, row_count, layout.bytes);
  return row_count * (layout.bytes / records.element_bytes);
}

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

std::size_t rows_in(const char* operation, const range& records, const record_layout& layout) {
  if (records.bytes() % layout.bytes != 0) {
    fail<std::invalid_argument>(operation, records.size, " elements do not divide into ",
                                layout.offsets.size(), " columns");
  }
  return records.bytes() / layout.bytes;
}

void refuse_record(const char* operation) {
  fail<std::invalid_argument>(
      operation,
      "the record does not keep the columns' values as its members, in order; it has a bit-field, "
      "an aligned member, or a constructor that moves or changes them");
}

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

void deinterleave(const char* operation, list<target> columns, const range& records,
                  const record_layout& layout) {
  write_targets(operation, stream_into(operation, columns[0], records), columns,
                rows_in(operation, records, layout), {&records, 1}, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  launch_conversion(frame.caller(), direction::to_columns,
                                    {records.data, layout, written, written[0].size});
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
