// A block must have its indices before it can load a row. An earlier block fetches them into the L2
// cache, which spares it one of the two waits for memory.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/stage.hpp>

#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Does nothing unless all `count` from `first` lie in the list. `team` is a block or a warp.
template <class Team>
LANEWISE_DEVICE_INLINE void prefetch_indices(const Team& team, const position_list& indices,
                                             std::size_t first, int count) {
  const int bytes = indices.is_wide ? 8 : 4;
  if (first + count <= indices.size && count * bytes >= 2 * word_bytes) {
    team.once([&] {
      move_block::prefetch_range(static_cast<const std::byte*>(indices.data) + first * bytes,
                                 count * bytes);
    });
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
