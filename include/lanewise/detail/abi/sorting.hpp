// The compiled operations that put rows in order.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/scalar.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What the tags of a call say.
struct order_options {
  bool is_checked;
  bool is_scattered;
  bool saves_memory;
};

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

/// A drop-in's sort. The columns are in the order of their addresses, whichever way their iterators
/// go.
struct keyed_sort {
  sort_keys keys;
  bool falls;                  ///< The greatest key is to have the lowest address.
  list<const range> columns;   ///< All that move. The keys are one of them.
  list<const range> mirrored;  ///< Those of them that go the other way from the keys.
  bool may_wait;
};

/// Stable, where the two zeros are equal, and NaNs lie beyond the infinity of their sign.
void sort_by_key(const char* operation, const keyed_sort& job);

/// Whether that beats a radix sort that carries the values along. It may wait for a sample of the
/// keys.
bool sort_by_key_gains(const char* operation, const keyed_sort& job, bool rival_has_allocator);

}  // namespace detail
LANEWISE_END_NAMESPACE
