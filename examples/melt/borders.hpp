// Which ranks need ghosts of what lies on a block's faces, edges and corners.
#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/lanewise.hpp>

#include "domain.hpp"

namespace melt {

/// A row's number and a rank, as `mpi::halo` takes them.
using border_list = lanewise::soa<std::size_t, int>;

/// A row can be wanted across any of seven sets of faces.
struct border_entry {
  domain box;
  lanewise::device_span<const cell> cells;

  LANEWISE_HOST_DEVICE cuda::std::tuple<std::size_t, int> operator()(std::size_t i) const {
    return {i / 7, box.rank_across(cells[i / 7], static_cast<int>(i % 7) + 1)};
  }
};

struct has_no_rank {
  LANEWISE_HOST_DEVICE bool operator()(std::size_t /*row*/, int rank) const { return rank < 0; }
};

/// For rows that lie in `cells`. They stay in order.
inline border_list borders_of(const domain& box, lanewise::device_span<const cell> cells) {
  border_list list(7 * cells.size(), lanewise::no_init);
  list.generate(border_entry{box, cells});
  list.remove_if(has_no_rank{});
  return list;
}

}  // namespace melt
