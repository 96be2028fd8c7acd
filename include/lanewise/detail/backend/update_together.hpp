#pragma once

#include <lanewise/detail/backend/atomics.hpp>
#include <lanewise/detail/backend/held_adds.hpp>

#if defined(__CUDACC__) && !defined(LANEWISE_BACKEND_HOST)
#include <lanewise/detail/backend/cuda_lanes.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Does `cell->take_in(amount)`, from any kernel. A GPU updates one address a lane at a time, so
/// neighbouring lanes that get here together with one cell first join their amounts.
template <class Cell>
LANEWISE_HOST_DEVICE void update_together(Cell* cell, const Cell& amount) {
#if defined(__CUDA_ARCH__)
  lane_runs::update(cell, amount);
#else
  cell->take_in(amount);
#endif
}

/// The same for a user's adds. A CPU's thread that has a `held_adds` joins those that come soon
/// after one another.
template <int Count>
LANEWISE_HOST_DEVICE void add_together(integer_sums<Count>* cell,
                                       const integer_sums<Count>& amount) {
#if defined(__CUDA_ARCH__)
  update_together(cell, amount);
#else
  held_adds::add(cell, amount);
#endif
}

/// The same where neighbours are likely to have different cells.
template <class Cell>
LANEWISE_HOST_DEVICE void update_alone(Cell* cell, const Cell& amount) {
#if defined(__CUDA_ARCH__)
  update_apart(cell, amount);
#else
  cell->take_in(amount);
#endif
}

}  // namespace detail
LANEWISE_END_NAMESPACE
