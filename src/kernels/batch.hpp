// Moves elements that do not lie side by side, a batch of units at a time.
//
// Neighbouring lanes take neighbouring units, so a warp's accesses are as close together as the
// elements are. Each lane starts several loads before it uses the first.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/tuning.hpp>

#include "kernels/shape.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline constexpr int batch_units = tuning::units_per_lane * warp_lanes;

/// A long batch has twice as many loads in flight, if its units are narrow enough to need that.
LANEWISE_HOST_DEVICE constexpr int batch_factor(bool is_long, int unit_bytes) {
  return is_long && unit_bytes <= 4 ? 2 : 1;
}

LANEWISE_HOST_DEVICE inline int batch_count(const any_shape& shape, int size,
                                            bool is_long = false) {
  const int count = quotient<batch_units>(size * shape.units().value() + batch_units - 1);
  return batch_factor(is_long, shape.unit_bytes()) == 2 ? quotient<2>(count + 1) : count;
}

enum class memory_space : unsigned char { global, shared };

/// Copies this lane's `Count` units, a warp apart from unit number `first`, of those below `end`.
template <memory_space Target, class Unit, int Count, class Divisor, class To, class From>
LANEWISE_DEVICE void copy_units(const move_block& block, Divisor units, int first, int end, To to,
                                From from) {
  const auto address = [&](auto element_at, int place) {
    const int index = units.divide(place);
    return element_at(index) + static_cast<unsigned>(place - index * units.value()) * sizeof(Unit);
  };

  if constexpr (Target == memory_space::shared && sizeof(Unit) >= 4) {
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (const int place = first + i * warp_lanes; place < end) {
        block.fetch<Unit>(address(to, place), address(from, place));
      }
    }
  } else {
    // Lanes past the end load the last unit again, since a branch would part the loads.
    Unit values[Count];
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      values[i] = move_block::load<Unit>(address(from, lesser(first + i * warp_lanes, end - 1)));
    }
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (const int place = first + i * warp_lanes; place < end) {
        move_block::store(address(to, place), values[i]);
      }
    }
  }
}

/// Copies one batch of `size` elements, each from `from(i)` to `to(i)`. What goes to shared memory
/// has arrived after the next barrier.
template <memory_space Target, bool IsLong = false, class To, class From>
LANEWISE_DEVICE void copy_batch(const move_block& block, warp team, const any_shape& shape,
                                int size, int batch, To to, From from) {
  const divisor units = shape.units();
  with_unit(shape.unit_bytes(), [&](auto unit) {
    using unit_type = decltype(unit);
    constexpr int count = batch_factor(IsLong, sizeof(unit_type)) * tuning::units_per_lane;
    team.each_lane([&](int lane) {
      const int first = batch * count * warp_lanes + lane;
      if (units.value() == 1) {
        copy_units<Target, unit_type, count>(block, fixed_divisor<1>(), first, size, to, from);
      } else {
        copy_units<Target, unit_type, count>(block, units, first, size * units.value(), to, from);
      }
    });
  });
}

/// Copies all `size` elements.
template <memory_space Target, bool IsLong = false, class To, class From>
LANEWISE_DEVICE void copy_batches(const move_block& block, const any_shape& shape, int size, To to,
                                  From from) {
  block.for_each_warp(batch_count(shape, size, IsLong), [&](int batch, warp team) {
    copy_batch<Target, IsLong>(block, team, shape, size, batch, to, from);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
