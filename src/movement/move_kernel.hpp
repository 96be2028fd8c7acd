// The kernel of copies, swaps and reverses. Global memory is only ever read and written forwards,
// in whole lines, however the two sides' offsets differ: a block stages its tile, and any change of
// order happens on the way out of shared memory.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/tiling.hpp>
#include <lanewise/detail/tile/unit_split.hpp>
#include <type_traits>

#include "movement/cpu_moves.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

enum class move_order : unsigned char { same, reversed };

/// Shared memory for one move from `Byte`s, which holds both sides if those can be written.
template <move_order Order, class Byte>
struct move_area {
  static constexpr bool swaps = !std::is_const_v<Byte>;
  static constexpr int sides = swaps ? 2 : 1;
  static constexpr tuning::tile_sizes sizes = swaps ? tuning::swap_tiles : tuning::move_tiles;
  static constexpr int tile_bytes =
      Order == move_order::reversed ? sizes.bytes : tuning::move_tiles.wide;

  staging_area<tile_bytes> tiles[sides];
};

/// Copies `size` elements from `b` to `a`. If `b` can be written, it swaps them. Elements that keep
/// their order must be one unit each.
template <move_order Order, class Byte>
LANEWISE_DEVICE_INLINE void move_tile(const move_block& block, move_area<Order, Byte>& area,
                                      const unit_split& element, std::byte* a, Byte* b, int size) {
  constexpr int sides = move_area<Order, Byte>::sides;
  const int bytes = size * element.element_bytes();
  const auto range_at = [&](int i) {
    return staged_range{area.tiles[i].bytes, i == 0 ? b : a, bytes};
  };
  const auto other_side = [&](int i) { return i == 0 ? a : const_cast<std::byte*>(b); };

  stage(block, sides, range_at);
  if constexpr (Order == move_order::reversed) {
    element.visit([&](auto split) {
      for (int i = 0; i < sides; ++i) {
        store_reversed(block, other_side(i), split, range_at(i).begin(), size);
      }
    });
  } else {
    with_unit(element.unit_bytes(), [&](auto unit) {
      for (int i = 0; i < sides; ++i) {
        const std::byte* const staged = range_at(i).begin();
        store_elements(block, other_side(i), typed_split<decltype(unit), 1>(), size,
                       [=](int place) { return staged + place * int{sizeof unit}; });
      }
    });
  }
}

/// Reversed, it moves the elements that `tiles` covers at the front of `a` from their mirrors at
/// the back of `b`. In the same order, it moves one or more runs of bytes, where `a`'s follow each
/// other and each of `b`'s lies before the last. Several runs are a reverse of very large elements.
template <move_order Order, class Byte>
struct move_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  using shared_storage = move_area<Order, Byte>;

  std::byte* a = nullptr;
  Byte* b = nullptr;
  std::size_t run_bytes = 0;
  tiling tiles;  // Of one run.
  unit_split element;
  unsigned tiles_per_run = 0;

  struct sides {
    std::byte* in_a;
    Byte* in_b;
    int size;
  };

  [[nodiscard]] LANEWISE_DEVICE_INLINE sides sides_of(unsigned block_index) const {
    const unsigned run = Order == move_order::same ? block_index / tiles_per_run : 0;
    const tile own = tiles[block_index - run * tiles_per_run];
    const std::size_t front = own.first * element.element_bytes();
    if constexpr (Order == move_order::same) {
      return {a + run * run_bytes + front, b - run * run_bytes + front, own.size};
    } else {
      return {a + front, b + (run_bytes - front - own.size * element.element_bytes()), own.size};
    }
  }

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const sides own = sides_of(block.index());
    move_tile(block, shared, element, own.in_a, own.in_b, own.size);
  }
};

template <move_order Order, class Byte, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const move_kernel<Order, Byte>& kernel, const Block& block) {
  const auto own = kernel.sides_of(block.index());
  if constexpr (Order == move_order::same) {
    move_bytes(own.in_a, own.in_b, own.size * kernel.element.element_bytes());
  } else {
    with_element(kernel.element.element_bytes(),
                 [&](auto element) { move_mirrored(element, own.in_a, own.in_b, own.size); });
  }
}

template <class Byte>
move_kernel<move_order::same, Byte> kernel_for_runs(std::byte* a, Byte* b, std::size_t run_bytes) {
  const unit_split unit =
      unit_split(alignment_bits(a, b, run_bytes).unit_bytes(), alignment_bits());
  const auto unit_bytes = static_cast<std::size_t>(unit.unit_bytes());
  const tiling tiles(a, {run_bytes / unit_bytes, unit_bytes},
                     move_area<move_order::same, Byte>::tile_bytes);
  return {a, b, run_bytes, tiles, unit, static_cast<unsigned>(tiles.count())};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
