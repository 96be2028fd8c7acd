// The second half of every kernel that moves data: from shared memory into global memory.
//
// Lanes are dealt out by the target's addresses and not by element. Each gathers the units of one
// aligned packet from wherever their elements lie, so a warp writes whole cache lines whatever the
// element size, the offset or the permutation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/tuning.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What a lane writes with one instruction.
template <class Unit>
struct alignas(std::min<std::size_t>(tuning::units_per_store * sizeof(Unit), word_bytes)) packet {
  static constexpr int size = std::min<int>(tuning::units_per_store, word_bytes / sizeof(Unit));
  Unit units[size];
};

/// Unit number `place` of the elements.
template <class Split, class ElementAt>
LANEWISE_DEVICE_INLINE auto gather_unit(const Split& split, int place,
                                        const ElementAt& element_at) {
  const int index = split.units.divide(place);
  const int within = place - index * split.units.value();
  return move_block::load<typename Split::unit>(element_at(index) + within * Split::unit_bytes);
}

/// The packet that starts at unit number `place` of the elements, which it asks for in order.
template <class Split, class ElementAt>
LANEWISE_DEVICE_INLINE auto gather_packet(const Split& split, int place,
                                          const ElementAt& element_at) {
  using unit = typename Split::unit;
  packet<unit> result;
  if constexpr (Split::is_fixed) {
    LANEWISE_UNROLL
    for (int i = 0; i < result.size; ++i) {
      result.units[i] = gather_unit(split, place + i, element_at);
    }
  } else {
    // Elements of three units or more: the packet lies in two at most, so divide only once.
    static_assert(packet<unit>::size <= 4);
    const int index = split.units.divide(place);
    const int within = place - index * split.units.value();
    const int left = split.units.value() - within;
    const std::byte* const current = element_at(index) + within * Split::unit_bytes;
    const std::byte* const next = element_at(index + 1) - left * Split::unit_bytes;
    LANEWISE_UNROLL
    for (int i = 0; i < result.size; ++i) {
      result.units[i] =
          move_block::load<unit>((i == 0 || i < left ? current : next) + i * Split::unit_bytes);
    }
  }
  return result;
}

/// As `store_elements`, where `packet_at(place)` gathers the packet that starts at that unit.
template <class Split, class ElementAt, class PacketAt>
LANEWISE_DEVICE_INLINE void store_packets(const move_block& block, std::byte* destination,
                                          Split split, int size, ElementAt element_at,
                                          PacketAt packet_at) {
  constexpr int packet_units = sizeof(packet_at(0)) / Split::unit_bytes;
  const int units = size * split.units.value();
  const int to_line = quotient<Split::unit_bytes>(distance_to(destination, tuning::line_bytes));
  const int head_units = to_line < units ? to_line : units;
  const int packet_count = quotient<packet_units>(units - head_units);
  const int body_units = packet_count * packet_units;

  block.for_each(packet_count, [&](int i) {
    const int place = head_units + i * packet_units;
    move_block::store(destination + place * Split::unit_bytes, packet_at(place));
  });

  // Single units, before the first whole line and after the last whole packet.
  static_assert(tuning::line_bytes + word_bytes <= tuning::move_lanes);
  block.each_lane(units - body_units, [&](int lane) {
    const int place = lane < head_units ? lane : lane + body_units;
    move_block::store(destination + place * Split::unit_bytes,
                      gather_unit(split, place, element_at));
  });
}

/// Writes `size` elements to `destination`. `element_at(i)` is where element `i` lies in shared
/// memory. It may also be asked for element `size`, whose address is not used.
template <class Split, class ElementAt>
LANEWISE_DEVICE_INLINE void store_elements(const move_block& block, std::byte* destination,
                                           Split split, int size, ElementAt element_at) {
  store_packets(block, destination, split, size, element_at,
                [&](int place) { return gather_packet(split, place, element_at); });
}

/// Writes staged bytes to any address, shifting them a word at a time. Their area must have a word
/// to spare.
LANEWISE_DEVICE_INLINE void store_bytes(const move_block& block, std::byte* target,
                                        const std::byte* held, int size) {
  store_packets(
      block, target, typed_split<std::uint8_t, 1>(), size, [=](int place) { return held + place; },
      [=](int place) {
        return move_block::load_shifted(held + place, bytes_past(held + place, word_bytes));
      });
}

/// Elements of one narrow unit are rearranged in registers, a word at a time.
LANEWISE_HOST_DEVICE constexpr bool moves_by_words(int unit_bytes, int units) {
  return unit_bytes < 4 && units == 1;
}

/// Writes the `size` elements that are staged at `staged` backwards.
template <class Split>
LANEWISE_DEVICE_INLINE void store_reversed(const move_block& block, std::byte* destination,
                                           Split split, const std::byte* staged, int size) {
  const std::byte* const last = staged + (size - 1) * split.bytes();
  const auto element_at = [=](int i) { return last - i * split.bytes(); };
  if constexpr (moves_by_words(Split::unit_bytes, Split::fixed_units)) {
    store_packets(block, destination, split, size, element_at,
                  [=](int place) { return word_before<Split::unit_bytes>(element_at(place - 1)); });
  } else {
    store_elements(block, destination, split, size, element_at);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
