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

LANEWISE_HOST_DEVICE inline int batch_count(const any_shape& shape, int size) {
  return quotient<batch_units>(size * shape.units().value() + batch_units - 1);
}

enum class memory_space : unsigned char { global, shared };

/// Copies one batch of `size` elements, each from `from(i)` to `to(i)`. What goes to shared memory
/// has arrived after the next barrier.
template <memory_space Target, class To, class From>
LANEWISE_DEVICE void copy_batch(const move_block& block, warp lanes, const any_shape& shape,
                                int size, int batch, To to, From from) {
  const divisor units = shape.units();
  const int end = size * units.value();
  with_unit(shape.unit_bytes(), [&](auto unit) {
    using unit_type = decltype(unit);
    const auto address = [&](auto element_at, int place) {
      const int index = units.divide(place);
      return element_at(index) + (place - index * units.value()) * int{sizeof unit};
    };

    lanes.each_lane([&](int lane) {
      const auto for_each_place = [&](auto use) {
        LANEWISE_UNROLL
        for (int i = 0; i < tuning::units_per_lane; ++i) {
          use(i, batch * batch_units + i * warp_lanes + lane);
        }
      };

      if constexpr (Target == memory_space::shared && sizeof unit >= 4) {
        for_each_place([&](int /*i*/, int place) {
          if (place < end) {
            block.fetch<unit_type>(address(to, place), address(from, place));
          }
        });
      } else {
        // Lanes past the end load the last unit again, since a branch would part the loads.
        unit_type values[tuning::units_per_lane];
        for_each_place([&](int i, int place) {
          values[i] = move_block::load<unit_type>(address(from, lesser(place, end - 1)));
        });
        for_each_place([&](int i, int place) {
          std::byte* const destination = address(to, lesser(place, end - 1));
          if (place < end) {
            move_block::store(destination, values[i]);
          }
        });
      }
    });
  });
}

/// Copies all `size` elements.
template <memory_space Target, class To, class From>
LANEWISE_DEVICE void copy_batches(const move_block& block, const any_shape& shape, int size, To to,
                                  From from) {
  block.for_each_warp(batch_count(shape, size), [&](int batch, warp lanes) {
    copy_batch<Target>(block, lanes, shape, size, batch, to, from);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
