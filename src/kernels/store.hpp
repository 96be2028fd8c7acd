// The second half of every kernel that moves data: from shared memory into global memory.
//
// Lanes are dealt out by the target's addresses and not by element. Each gathers the units of one
// aligned packet from wherever their elements lie, so a warp writes whole cache lines whatever the
// element size, the offset or the permutation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tuning.hpp>

#include "kernels/move_element.hpp"
#include "kernels/stage.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What a lane writes with one instruction.
template <class Unit>
struct alignas(std::min<std::size_t>(tuning::units_per_store * sizeof(Unit), word_bytes)) packet {
  static constexpr int size = std::min<int>(tuning::units_per_store, word_bytes / sizeof(Unit));
  Unit units[size];
};

/// The unit at byte `offset` of the elements.
template <class Shape, class ElementAt>
LANEWISE_DEVICE auto gather_unit(const Shape& shape, int offset, const ElementAt& element_at) {
  const int index = shape.bytes.divide(offset);
  return move_block::load<typename Shape::unit>(element_at(index) +
                                                (offset - index * shape.bytes.value()));
}

/// The packet at byte `offset` of the elements.
template <class Shape, class ElementAt>
LANEWISE_DEVICE auto gather_packet(const Shape& shape, int offset, const ElementAt& element_at) {
  using unit = typename Shape::unit;
  packet<unit> result;
  if constexpr (Shape::is_fixed) {
    LANEWISE_UNROLL
    for (int i = 0; i < result.size; ++i) {
      result.units[i] = gather_unit(shape, offset + i * Shape::unit_bytes, element_at);
    }
  } else {
    // Elements of three units or more: the packet lies in two at most, so divide only once.
    static_assert(packet<unit>::size <= 4);
    const int index = shape.bytes.divide(offset);
    const int skipped = offset - index * shape.bytes.value();
    const int left = shape.bytes.value() - skipped;
    const std::byte* const current = element_at(index) + skipped;
    const std::byte* const next = element_at(index + 1) - left;
    LANEWISE_UNROLL
    for (int i = 0; i < result.size; ++i) {
      const int place = i * Shape::unit_bytes;
      result.units[i] = move_block::load<unit>((i == 0 || place < left ? current : next) + place);
    }
  }
  return result;
}

/// Writes `size` elements to `destination`. `element_at(i)` is where element `i` lies in shared
/// memory. It may also be asked for element `size`, whose address is not used.
template <class Shape, class ElementAt>
LANEWISE_DEVICE void store_elements(const move_block& block, std::byte* destination, Shape shape,
                                    int size, ElementAt element_at) {
  if (!coalesces()) {
    block.for_each(size, [&](int i) {
      move_element(shape, destination + i * shape.bytes.value(), element_at(i));
    });
    return;
  }

  constexpr int packet_bytes = sizeof(packet<typename Shape::unit>);
  const int bytes = size * shape.bytes.value();
  const int to_line = distance_to(destination, tuning::line_bytes);
  const int head_bytes = to_line < bytes ? to_line : bytes;
  const int packet_count = (bytes - head_bytes) / packet_bytes;
  const int body_bytes = packet_count * packet_bytes;

  block.for_each(packet_count, [&](int i) {
    const int offset = head_bytes + i * packet_bytes;
    move_block::store(destination + offset, gather_packet(shape, offset, element_at));
  });

  // Single units, before the first whole line and after the last whole packet.
  static_assert(tuning::line_bytes + word_bytes <= tuning::move_lanes);
  block.each_lane((bytes - body_bytes) / Shape::unit_bytes, [&](int lane) {
    const int place = lane * Shape::unit_bytes;
    const int offset = place < head_bytes ? place : place + body_bytes;
    move_block::store(destination + offset, gather_unit(shape, offset, element_at));
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
