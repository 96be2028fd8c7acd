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

}  // namespace detail
LANEWISE_END_NAMESPACE
