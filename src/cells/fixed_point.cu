// The compiled members of `fixed_point_array`.
#include <algorithm>
#include <cuda/std/bit>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "cells/copy_sums.hpp"
#include "cells/hot_cell_survey.hpp"
#include "cells/tally.hpp"
#include "core/call_frame.hpp"
#include "reductions/rounding.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Float>
struct bounded_tally : plain_tally<Float, fixed_cell<Float>, grid_cell<Float>> {
  fixed_bound<Float> bound;

  LANEWISE_DEVICE_INLINE fixed_cell<Float> amount_for(grid_cell<Float>* own, Float number,
                                                      int /*known*/) const {
    return bound.amount_for(own, number);
  }

  static LANEWISE_DEVICE_INLINE void hand_in(grid_cell<Float>* own, const fixed_cell<Float>& sum) {
    own->take_in_checked(sum);
  }
};

template <class Float>
struct cell_rounder {
  Float* numbers;
  int place;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, const grid_cell<Float>& cell) const {
    numbers[i] = cell.is_spoilt() ? unbounded_sum<Float>(true, true)
                                  : wide_number<Float>{quanta_in(cell.sum), place}.rounded();
  }
};

template <class Float>
struct first_cell_writer {
  grid_cell<Float>* cells;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, const grid_cell<Float>& sum) const {
    cells[i] = sum;
  }
};

/// Counts through the cells of all copies, and gives their places.
struct copy_places {
  std::uint32_t size;
  std::uint32_t pitch;

  LANEWISE_DEVICE_INLINE std::uint32_t operator[](std::uint32_t i) const {
    return i / size * pitch + i % size;
  }
};

template <class Float>
struct cell_zeroer {
  grid_cell<Float>* cells;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t /*i*/, std::uint32_t place) const {
    cells[place] = {};
  }
};

}  // namespace

grid_copies copies_for(std::size_t cell_count, std::size_t cell_bytes) {
  if (cell_count == 0 || cell_count > tuning::grid_copies_bytes / cell_bytes) {
    return {};
  }
  const std::size_t pitch = round_up(cell_count, tuning::line_bytes / cell_bytes);
  const std::size_t count =
      std::min(tuning::grid_copies_bytes / (pitch * cell_bytes), tuning::most_grid_copies.here());
  return {static_cast<std::uint32_t>(cuda::std::bit_floor(count)),
          static_cast<std::uint32_t>(pitch)};
}

template <class Float>
Float checked_bound(Float bound) {
  const float_bits<Float> bits(bound);
  if (bits.is_negative() || bits.unsigned_bits() == 0 || !bits.is_finite()) {
    fail<std::invalid_argument>("fixed_point_array", "the bound ", bound,
                                " is not positive and finite");
  }
  return bound;
}

template <class Float>
Float quantum_for(Float bound) {
  return wide_number<Float>{1, fixed_bound<Float>{bound}.scale().place}.rounded();
}

template <class Float>
void add_to_grid(target cells, Float bound, const range& values, const positions& indices) {
  add_values("add_from", cells, values, indices, [&](const call_frame& frame) {
    value_pairs pairs = value_pairs::of(values, indices);
    const hot_cell_survey survey(frame, pairs);
    // Only a cell sees an overflow, so none may happen on the way there.
    for (std::size_t done = 0; done < values.size; done += values_between_carries) {
      launch_tally(frame.caller(), pairs.part(done, values_between_carries), cells.data, cells.size,
                   bounded_tally<Float>{{}, {bound}});
    }
  });
}

template <class Float>
void round_grid(target numbers, const range& cells, grid_copies copies, Float bound) {
  constexpr const char* operation = "copy_to";
  write_targets(
      operation, stream_into(operation, numbers, cells), {&numbers, 1}, cells.size, {&cells, 1},
      overlap::none, [&](const call_frame& frame, list<const range> written) {
        const auto* const first = reinterpret_cast<const grid_cell<Float>*>(cells.data);
        const cell_rounder<Float> round{reinterpret_cast<Float*>(written[0].data),
                                        fixed_bound<Float>{bound}.scale().place};
        copies.count > 1 ? launch_copy_sums(frame.caller(), cells.size, first, copies, round)
                         : launch_map(frame.caller(), cells.size, first, round);
      });
}

template <class Float>
void zero_grid(target cells, grid_copies copies) {
  constexpr const char* operation = "zero";
  if (copies.count == 1) {
    const grid_cell<Float> nothing{};
    fill(operation, {&cells, 1}, std::array<const void*, 1>{&nothing});
    return;
  }
  write_targets(operation, cells.where.stream, {&cells, 1}, cells.size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  launch_map(frame.caller(), cells.size * copies.count,
                             copy_places{static_cast<std::uint32_t>(cells.size), copies.pitch},
                             cell_zeroer<Float>{reinterpret_cast<grid_cell<Float>*>(cells.data)});
                });
}

template <class Float>
void collect_copies(const char* operation, target cells, grid_copies copies) {
  write_targets(operation, cells.where.stream, {&cells, 1}, cells.size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  frame.require_can_wait();
                  auto* const first = reinterpret_cast<grid_cell<Float>*>(cells.data);
                  launch_copy_sums(frame.caller(), cells.size, first, copies,
                                   first_cell_writer<Float>{first});
                });
}

template float checked_bound(float);
template double checked_bound(double);
template float quantum_for(float);
template double quantum_for(double);
template void add_to_grid(target, float, const range&, const positions&);
template void add_to_grid(target, double, const range&, const positions&);
template void round_grid(target, const range&, grid_copies, float);
template void round_grid(target, const range&, grid_copies, double);
template void zero_grid<float>(target, grid_copies);
template void zero_grid<double>(target, grid_copies);
template void collect_copies<float>(const char*, target, grid_copies);
template void collect_copies<double>(const char*, target, grid_copies);

}  // namespace detail
LANEWISE_END_NAMESPACE
