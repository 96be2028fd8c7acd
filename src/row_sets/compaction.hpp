// Packs the members of a `row_set` together, under the rules of movement/launchers.hpp.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

#include "row_sets/row_set.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Copies the members' rows to the front of the targets. A source may be its own target.
struct compaction {
  list<const range> targets;
  list<const range> sources;

  /// None unless it works in place.
  [[nodiscard]] std::size_t scratch_bytes() const;

  void launch(const call& caller, const row_set& rows, std::byte* scratch) const;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
