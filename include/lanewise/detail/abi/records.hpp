// The compiled conversions between columns and records.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The most columns that one call interleaves or deinterleaves.
inline constexpr int max_interleaved_columns = 32;

/// Where the columns' elements lie in a row of an interleaved array.
struct record_layout {
  std::size_t bytes;
  list<const std::size_t> offsets;
};

/// Throws the `std::invalid_argument` for a type that only looks like a record of the columns.
[[noreturn]] void refuse_record(const char* operation);

/// Throws `std::invalid_argument` unless `records` holds whole rows.
std::size_t rows_in(const char* operation, const range& records, const record_layout& layout);

void interleave(target records, const record_layout& layout, list<const range> columns);
void deinterleave(const char* operation, list<target> columns, const range& records,
                  const record_layout& layout);

/// `sources` holds the tables one after another, each with a column for every target.
void interleave_tables(list<target> targets, list<const range> sources);

void pack(target records, const record_layout& layout, list<const range> columns,
          const positions& indices);

}  // namespace detail
LANEWISE_END_NAMESPACE
