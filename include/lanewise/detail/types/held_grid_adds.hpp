// A user's adds to fixed-point grids. On the CPU a thread holds them back while it runs a function
// on rows. It makes them at the end, and before any call that the function itself makes.
#pragma once

#include <lanewise/detail/backend/held_adds.hpp>
#include <lanewise/detail/backend/update_together.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct grid_adds {
  template <class Float>
  using table = held_adds<grid_cell<Float>, fixed_cell<Float>>;

  table<float> of_floats;
  table<double> of_doubles;
  bool is_holding;

  table<float>& table_for(const grid_cell<float>* /*cell*/) { return of_floats; }
  table<double>& table_for(const grid_cell<double>* /*cell*/) { return of_doubles; }

  void flush() {
    of_floats.flush();
    of_doubles.flush();
  }
};

/// Only the host back end has it. Unlike `thread_local`, this needs no call to see if it is made
/// yet.
extern __thread grid_adds own_grid_adds;

/// The thread holds adds back while it has one of these. A template, since only a CPU's loops may.
template <class Block>
class held_grid_adds {
 public:
  held_grid_adds() : was_holding_(std::exchange(own_grid_adds.is_holding, true)) {}
  held_grid_adds(const held_grid_adds&) = delete;
  held_grid_adds& operator=(const held_grid_adds&) = delete;

  ~held_grid_adds() {
    if (!was_holding_) {
      own_grid_adds.flush();
      own_grid_adds.is_holding = false;
    }
  }

 private:
  bool was_holding_;
};

template <class Float>
LANEWISE_HOST_DEVICE void add_to_cell(grid_cell<Float>* cell, const fixed_cell<Float>& amount) {
  if constexpr (!has_streams) {
    LANEWISE_ON_HOST(if (own_grid_adds.is_holding) {
      own_grid_adds.table_for(cell).add(cell, amount);
      return;
    })
  }
  update_together(cell, amount);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
