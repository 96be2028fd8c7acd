// Moves elements that do not lie side by side. In one pass a warp moves a few units for each lane.
//
// Neighbouring lanes take neighbouring units, so a warp's accesses are as close together as the
// elements are. Each lane starts several loads before it uses the first.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/tuning.hpp>
#include <lanewise/detail/tile/unit_split.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline constexpr int pass_units = tuning::units_per_lane * warp_lanes;

LANEWISE_HOST_DEVICE inline int pass_count(const unit_split& split, int size) {
  return quotient<pass_units>(size * split.units().value() + pass_units - 1);
}

enum class memory_space : unsigned char { global, shared };

/// The copies below skip each element `i` for which `is_wanted(i)` is false. This skips none.
struct every_element {
  LANEWISE_DEVICE_INLINE bool operator()(int /*index*/) const { return true; }
};

/// Copies this lane's `Count` units, a warp apart from unit number `first`, of those below `end`.
template <memory_space Target, class Unit, int Count, class Divisor, class To, class From,
          class Wanted>
LANEWISE_DEVICE_INLINE void copy_units(const move_block& block, Divisor units, int first, int end,
                                       To to, From from, Wanted is_wanted) {
  const auto address = [&](auto element_at, int place) {
    const int index = units.divide(place);
    return element_at(index) + static_cast<unsigned>(place - index * units.value()) * sizeof(Unit);
  };

  if constexpr (Target == memory_space::shared && sizeof(Unit) >= 4) {
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (const int place = first + i * warp_lanes; place < end && is_wanted(units.divide(place))) {
        block.fetch<Unit>(address(to, place), address(from, place));
      }
    }
  } else {
    // Lanes past the end load the last unit again, since a branch would part the loads.
    Unit values[Count] = {};
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (const int place = lesser(first + i * warp_lanes, end - 1);
          is_wanted(units.divide(place))) {
        values[i] = move_block::load<Unit>(address(from, place));
      }
    }
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (const int place = first + i * warp_lanes; place < end && is_wanted(units.divide(place))) {
        move_block::store(address(to, place), values[i]);
      }
    }
  }
}

/// Calls `use(unit, units)`, with the count of units as a constant in the usual case of one.
template <class Use>
LANEWISE_DEVICE_INLINE void with_units(const unit_split& split, Use use) {
  with_unit(split.unit_bytes(), [&](auto unit) {
    if (split.units().value() == 1) {
      use(unit, fixed_divisor<1>());
    } else {
      use(unit, split.units());
    }
  });
}

/// Makes one of the passes that copy `size` elements, each from `from(i)` to `to(i)`. What goes to
/// shared memory has arrived after the next barrier.
template <memory_space Target, class To, class From, class Wanted = every_element>
LANEWISE_DEVICE_INLINE void copy_one_pass(const move_block& block, warp team,
                                          const unit_split& split, int size, int pass, To to,
                                          From from, Wanted is_wanted = {}) {
  with_units(split, [&](auto unit, auto units) {
    team.each_lane([&](int lane) {
      copy_units<Target, decltype(unit), tuning::units_per_lane>(
          block, units, pass * pass_units + lane, size * units.value(), to, from, is_wanted);
    });
  });
}

/// Copies all `size` elements. If each load must first wait for its index, narrow elements go in
/// passes of twice the length, to keep enough in flight.
template <memory_space Target, bool WaitsForIndices = false, class To, class From,
          class Wanted = every_element>
LANEWISE_DEVICE_INLINE void copy_scattered(const move_block& block, const unit_split& split,
                                           int size, To to, From from, Wanted is_wanted = {}) {
  with_units(split, [&](auto unit, auto units) {
    using unit_type = decltype(unit);
    constexpr bool is_narrow = sizeof(unit_type) <= 4 && !std::is_same_v<decltype(units), divisor>;
    constexpr int count = (WaitsForIndices && is_narrow ? 2 : 1) * tuning::units_per_lane;
    const int end = size * units.value();
    block.for_each_warp(
        quotient<count * warp_lanes>(end + count * warp_lanes - 1), [&](int pass, warp team) {
          team.each_lane([&](int lane) {
            copy_units<Target, unit_type, count>(block, units, pass * count * warp_lanes + lane,
                                                 end, to, from, is_wanted);
          });
        });
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
