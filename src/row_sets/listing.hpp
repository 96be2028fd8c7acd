// Lists the members of a `row_set`, under the rules of movement/launchers.hpp.
#pragma once

#include <array>
#include <cstddef>

#include "core/call_frame.hpp"
#include "row_sets/row_set.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Writes the position of each member from row `first` to before row `end`, at its ordinal plus
/// `shift`.
struct listing {
  row_set rows;
  std::size_t first = 0;
  std::size_t end = 0;
  position_writer write;
  std::ptrdiff_t shift = 0;
};

void launch_listings(const call& caller, list<const listing> listings);

inline void list_all(const call& caller, const row_set& rows, std::size_t size,
                     const range& positions) {
  launch_listings(caller, std::array{listing{rows, 0, size, position_writer::of(positions)}});
}

/// The same into scratch, for a set of `size` rows that has `count` members.
inline loan list_members(const call_frame& frame, const row_set& rows, std::size_t size,
                         std::size_t count) {
  loan members = frame.borrow({count, position_bytes_for(size)});
  list_all(frame.caller(), rows, size, members.elements());
  return members;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
