// The compiled operations on untyped columns. Each checks its arguments, sizes the targets that
// have an owner, orders the streams and launches. `operation` names the caller in exceptions.
#pragma once

#include <cstddef>
#include <lanewise/detail/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The most columns that one call interleaves or deinterleaves.
inline constexpr int max_interleaved_columns = 32;

/// Where the columns' elements lie in a row of an interleaved array.
struct record_layout {
  std::size_t bytes;
  list<const std::size_t> offsets;
};

/// Integers of 4 or 8 bytes in device memory, that say where elements are.
struct positions : range {
  bool is_signed;
  bool is_checked;
};

/// `values[i]` points to one element for `targets[i]`, in host memory.
void fill(const char* operation, list<target> targets, list<const void* const> values);

// A source may be the very same range as its target. The copies take any pitch.
void copy(const char* operation, list<target> targets, list<const range> sources);
void copy_out(target destination, const range& field);
void reverse(const char* operation, list<target> targets, list<const range> sources);

void reverse_rows(list<target> targets, std::size_t width);
void reverse_segments(list<target> targets, const positions& offsets);

/// Throws the `std::invalid_argument` for a type that only looks like a record of the columns.
[[noreturn]] void refuse_record(const char* operation);

void interleave(target records, const record_layout& layout, list<const range> columns);
void deinterleave(const char* operation, list<target> columns, const range& records,
                  const record_layout& layout);

/// `sources` holds the tables one after another, each with a column for every target.
void interleave_tables(list<target> targets, list<const range> sources);

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow);
void pack(target records, const record_layout& layout, list<const range> columns,
          const positions& indices);
void unpack(list<target> columns, const range& records, const record_layout& layout,
            const positions& indices);

/// Runs a kernel from a header, which gets the targets and then the inputs, all of one length.
/// A target may be the very same range as an input.
void run_on_rows(const char* operation, stream_ref stream, list<target> targets,
                 list<const range> inputs, callback<const call&, list<const range>> launch);

// These wait.
void synchronize(list<const range> columns);
void copy_to_host(const char* operation, void* host, const range& source);
void copy_from_host(const char* operation, target destination, const void* host, std::size_t size);
void get_element(void* host, const range& source, std::size_t index);
void set_element(const range& destination, std::size_t index, const void* host);

}  // namespace detail
LANEWISE_END_NAMESPACE
