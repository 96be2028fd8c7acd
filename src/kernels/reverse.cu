// Reverse. Global memory is only ever read and written forwards, in whole lines: a block stages the
// tile at the mirrored place, and the order turns round on the way out of shared memory.
#include <type_traits>

#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"
#include "kernels/shape.hpp"
#include "kernels/stage.hpp"
#include "kernels/store.hpp"
#include "kernels/tiling.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int tile_bytes = tuning::move_tile_bytes;

template <class Shape>
LANEWISE_DEVICE void store_reversed(const move_block& block, std::byte* destination, Shape shape,
                                    int size, const std::byte* staged) {
  const std::byte* const last = staged + (size - 1) * shape.bytes.value();
  store_elements(block, destination, shape, size,
                 [=](int i) { return last - i * shape.bytes.value(); });
}

/// In place, the tiles cover the front half, and a block exchanges its tile with the mirrored one.
template <class Shape, bool InPlace>
struct reverse_kernel {
  static constexpr int lanes = tuning::move_lanes;
  struct shared_storage {
    staging_area<tile_bytes> tiles[InPlace ? 2 : 1];
  };

  std::byte* destination;
  std::conditional_t<InPlace, std::byte, const std::byte>* source;
  std::size_t size;
  tiling tiles;
  Shape shape;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const int bytes = own.size * shape.bytes.value();
    const std::size_t front = own.first * shape.bytes.value();
    const std::size_t back = size * shape.bytes.value() - front - bytes;
    const staged_range back_range{shared.tiles[0].bytes, source + back, bytes};

    if (!coalesces()) {  // A CPU reads backwards as fast as forwards.
      auto* const mirror = source + back + bytes;
      block.for_each(own.size, [&](int i) {
        move_element(shape, destination + front + i * shape.bytes.value(),
                     mirror - (i + 1) * shape.bytes.value());
      });
    } else if constexpr (InPlace) {
      const staged_pair staged =
          stage(block, back_range, {shared.tiles[1].bytes, source + front, bytes});
      store_reversed(block, destination + front, shape, own.size, staged.a);
      store_reversed(block, destination + back, shape, own.size, staged.b);
    } else {
      store_reversed(block, destination + front, shape, own.size, stage(block, back_range));
    }
  }
};

template <bool InPlace, class Byte>
void reverse_tiles(const call& caller, std::byte* destination, Byte* source, extent column) {
  const tiling tiles(destination, {InPlace ? column.size / 2 : column.size, column.element_bytes},
                     tile_bytes);
  with_shape(column.element_bytes, alignment_bits(destination, source), [&](auto shape) {
    using kernel = reverse_kernel<decltype(shape), InPlace>;
    launch(caller, kernel{destination, source, column.size, tiles, shape}, tiles.count());
  });
}

}  // namespace

void launch_reverse(const call& caller, std::byte* destination, const std::byte* source,
                    extent column) {
  const bool fits_tile = column.element_bytes <= tile_bytes;
  const auto pitch = static_cast<std::ptrdiff_t>(column.element_bytes);
  const std::size_t last = (column.size - 1) * column.element_bytes;

  if (destination != source) {
    if (fits_tile) {
      reverse_tiles<false>(caller, destination, source, column);
    } else {
      launch_strided_copy(caller, {destination, pitch}, {source + last, -pitch}, column);
    }
  } else if (column.size > 1) {
    if (fits_tile) {
      reverse_tiles<true>(caller, destination, destination, column);
    } else {
      launch_strided_swap(caller, {destination, pitch}, {destination + last, -pitch},
                          {column.size / 2, column.element_bytes});
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
