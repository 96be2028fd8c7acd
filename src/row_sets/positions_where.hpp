// Lists the positions at which a test holds, for the library's own use.
#pragma once

#include <cstddef>

#include "row_sets/counted_selection.hpp"
#include "row_sets/listing.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct flag_writer {
  std::byte* flags;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, bool holds) const {
    flags[i] = std::byte{holds};
  }
};

/// Each `i` below `size`, which is not zero, for which `holds[i]`. Waits for their number.
template <class Test>
loan positions_where(const call_frame& frame, std::size_t size, Test holds) {
  const loan flags = frame.borrow(size);
  launch_map(frame.caller(), size, holds, flag_writer{flags.data()});
  counted_selection counted(frame, {{&flags.elements(), 1}, nullptr});
  return list_members(frame, counted.rows(), size, counted.read_totals().chosen);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
