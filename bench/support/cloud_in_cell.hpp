// The deposit of charges on a grid, as the cases of both back ends time it.
#pragma once

#include <lanewise/detail/backend/config.hpp>

namespace bench {

/// Shares a particle's charge among the eight nodes around it, on a periodic grid.
template <class T, class Grid>
struct cloud_in_cell {
  Grid grid;
  int side;  // A power of two.

  LANEWISE_DEVICE_INLINE void operator()(T x, T y, T z, T charge) const {
    const T place[] = {x, y, z};
    LANEWISE_UNROLL
    LANEWISE_UNROLL_ON_CPU
    for (int corner = 0; corner < 8; ++corner) {
      T share = charge;
      int node = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const int below = static_cast<int>(place[axis]);
        const int up = corner >> axis & 1;
        share *= up == 1 ? place[axis] - below : 1 - (place[axis] - below);
        node = node * side + ((below + up) & (side - 1));
      }
      grid.add(node, share);
    }
  }
};

struct cell_of_particle {
  int side;

  LANEWISE_DEVICE_INLINE int operator()(double x, double y, double z, double /*charge*/) const {
    return (static_cast<int>(x) * side + static_cast<int>(y)) * side + static_cast<int>(z);
  }
};

}  // namespace bench
