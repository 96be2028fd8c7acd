// The compiled operations that add, remove, choose and reorder rows.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/abi/records.hpp>
#include <lanewise/detail/types/scalar.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// These four take owners.
void resize_rows(list<target> columns, std::size_t size);
void append(list<target> columns, list<const range> sources);
void append_records(list<target> columns, const range& records, const record_layout& layout);
void erase(list<target> columns, std::size_t offset, std::size_t count);

void rotate(list<target> columns, std::ptrdiff_t shift);

/// Launches a kernel that writes a bit for each row of the inputs, in whole words of 64.
using marker = callback<const call&, list<const range>, std::byte*>;

/// Says which rows are chosen.
struct selection {
  list<const range> inputs;
  const marker* function;  ///< If null, the one input holds flags.
};

/// A column of 32- or 64-bit integers that gets positions.
struct position_target : target {
  bool is_signed;
};

// Each of these returns the number of rows in its result.
std::size_t remove_rows(list<target> columns, const selection& chosen, bool keeps_order);
std::size_t select_rows(list<target> targets, list<const range> sources, const selection& chosen);
std::size_t select_indices(position_target indices, const selection& chosen);

/// What the tags of a call say.
struct order_options {
  bool is_checked;
  bool is_scattered;
  bool saves_memory;
};

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow);
void scatter(list<target> targets, list<const range> sources, const positions& indices,
             bool may_borrow);
void unpack(list<target> columns, const range& records, const record_layout& layout,
            const positions& indices);
void permute(list<target> columns, const positions& order, const order_options& options);

/// Numbers at any pitch.
struct sort_keys : range {
  scalar_kind kind;
};

/// The keys lie below `count`, and `offsets` gets where each value starts.
struct sort_bins {
  std::size_t count;
  position_target offsets;
};

// `bins` may be null.
void argsort(position_target order, const sort_keys& keys, const sort_bins* bins, bool is_checked);
/// A source may be the very same range as its target.
void sort_rows(const char* operation, list<target> targets, list<const range> sources,
               const sort_keys& keys, const sort_bins* bins, const order_options& options);

}  // namespace detail
LANEWISE_END_NAMESPACE
