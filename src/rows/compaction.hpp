// The kernels that act on a `row_set`, under the rules of movement/launchers.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "rows/map_positions.hpp"
#include "rows/row_set.hpp"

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

/// Writes the position of each member from row `first` to before row `end`, at its rank plus
/// `shift`.
struct listing {
  row_set rows;
  std::size_t first = 0;
  std::size_t end = 0;
  position_writer write;
  std::ptrdiff_t shift = 0;
};

void launch_listings(const call& caller, list<const listing> listings);

/// Scratch for `count` positions among `size` rows.
inline range room_for_positions(scratch_lease& lease, std::size_t count, std::size_t size) {
  const std::size_t bytes = size > UINT32_MAX ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
  return {lease.reserve(count * bytes).data, count, bytes, {}};
}

inline void list_all(const call& caller, const row_set& rows, std::size_t size,
                     const range& positions) {
  launch_listings(caller, std::array{listing{rows, 0, size, position_writer::of(positions)}});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
