// Lists the positions at which a test holds, for the library's own use.
#pragma once

#include <cstddef>
#include <cstdint>

#include "rows/borrow.hpp"
#include "rows/compaction.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The members of a set of `size` rows, of which there are `count`, as 64-bit positions.
inline buffer list_members(const call_frame& frame, const target& on_behalf_of, const row_set& rows,
                           std::size_t size, std::size_t count) {
  buffer members = borrow(frame, on_behalf_of, {count, sizeof(std::uint64_t)});
  members.set_size(count);
  list_all(frame.caller(), rows, size, members.elements());
  return members;
}

struct flag_writer {
  std::byte* flags;

  LANEWISE_DEVICE void operator()(std::size_t i, bool holds) const { flags[i] = std::byte{holds}; }
};

/// Each `i` below `size`, which is not zero, for which `holds[i]`. Waits for their number.
template <class Test>
buffer positions_where(const call_frame& frame, const target& on_behalf_of, std::size_t size,
                       Test holds) {
  const buffer room = borrow(frame, on_behalf_of, {size, 1});
  const range flags = room.elements().part(0, size);
  launch_map(frame.caller(), size, holds, flag_writer{flags.data});
  counted_selection counted(frame.caller(), {{&flags, 1}, nullptr});
  return list_members(frame, on_behalf_of, counted.rows(), size, counted.read_totals().chosen);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
