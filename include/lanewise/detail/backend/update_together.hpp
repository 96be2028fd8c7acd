#pragma once

#include <lanewise/detail/backend/atomics.hpp>

#if defined(__CUDACC__) && !defined(LANEWISE_BACKEND_HOST)
#include <lanewise/detail/backend/cuda_lanes.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Does `cell->take_in(amount)`, from any kernel. A GPU updates one address a lane at a time, so
/// neighbouring lanes that get here together with one cell first join their amounts.
template <class Cell, class Amount>
LANEWISE_HOST_DEVICE void update_together(Cell* cell, const Amount& amount) {
#if defined(__CUDA_ARCH__)
  lane_runs::update(cell, amount);
#else
  cell->take_in(amount);
#endif
}

/// The same where neighbours are likely to have different cells.
template <class Cell, class Amount>
LANEWISE_HOST_DEVICE void update_alone(Cell* cell, const Amount& amount) {
#if defined(__CUDA_ARCH__)
  update_apart(cell, amount);
#else
  cell->take_in(amount);
#endif
}

}  // namespace detail
LANEWISE_END_NAMESPACE
