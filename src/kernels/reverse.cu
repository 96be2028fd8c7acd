// Reverse. Global memory is only ever read and written forwards, in whole lines: a block stages the
// tile at the mirrored place, and the order turns round on the way out of shared memory. One launch
// takes many columns, of any element sizes.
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

/// In place, the tiles cover the front half, and a block exchanges its tile with the mirrored one.
template <bool InPlace, int Capacity>
struct reverse_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = Capacity == 1 || !InPlace;
  static constexpr int tiles_per_block = InPlace ? 2 : 1;
  struct shared_storage {
    staging_area<tile_bytes> tiles[tiles_per_block];
  };

  struct column {
    std::byte* destination = nullptr;
    std::conditional_t<InPlace, std::byte, const std::byte>* source = nullptr;
    std::size_t bytes = 0;
    tiling tiles;
    any_shape shape;
    unsigned first_block = 0;
  };

  int column_count = 0;
  column columns[Capacity];

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    int which = Capacity == 1 ? 0 : column_count - 1;
    while (Capacity > 1 && block.index() < columns[which].first_block) {
      --which;
    }
    const column& own = columns[which];
    const tile part = own.tiles[block.index() - own.first_block];
    const int bytes = part.size * own.shape.element_bytes();
    const std::size_t front = part.first * own.shape.element_bytes();
    const std::size_t back = own.bytes - front - bytes;

    if (!coalesces()) {  // A CPU reads backwards as fast as forwards.
      own.shape.visit([&](auto shape) {
        auto* const to = own.destination + front;
        auto* const end = own.source + back + bytes;
        block.for_each(part.size, [=](int i) {
          move_element(shape, to + i * shape.bytes(), end - (i + 1) * shape.bytes());
        });
      });
      return;
    }

    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, own.source + (i == 0 ? back : front), bytes};
    };
    stage(block, tiles_per_block, range_at);
    own.shape.visit([&](auto shape) {
      for (int i = 0; i < tiles_per_block; ++i) {
        const std::byte* const last = range_at(i).begin() + bytes - shape.bytes();
        store_elements(block, own.destination + (i == 0 ? front : back), shape, part.size,
                       [=](int element) { return last - element * shape.bytes(); });
      }
    });
  }
};

template <bool InPlace>
void reverse_large_elements(const call& caller, std::byte* destination, const range& source) {
  const auto pitch = static_cast<std::ptrdiff_t>(source.element_bytes);
  std::byte* const last = source.data + source.bytes() - pitch;
  if constexpr (InPlace) {
    launch_strided_swap(caller, {destination, pitch}, {last, -pitch},
                        {source.size / 2, source.element_bytes});
  } else {
    launch_strided_copy(caller, {destination, pitch}, {last, -pitch},
                        {source.size, source.element_bytes});
  }
}

/// Reverses those of the columns that are in place, or those that are not.
template <bool InPlace, int Capacity>
void reverse_columns(const call& caller, list<const target> targets, list<const range> sources) {
  reverse_kernel<InPlace, Capacity> kernel;
  std::size_t block_count = 0;
  const auto flush = [&] {
    if (kernel.column_count > 0) {
      launch(caller, kernel, block_count);
    }
    kernel.column_count = 0;
    block_count = 0;
  };

  for (std::size_t i = 0; i < targets.size(); ++i) {
    std::byte* const destination = targets[i].data;
    const range& source = sources[i];
    const extent moved{InPlace ? source.size / 2 : source.size, source.element_bytes};
    if ((destination == source.data) != InPlace || moved.size == 0) {
      continue;
    }
    if (moved.element_bytes > tile_bytes) {
      reverse_large_elements<InPlace>(caller, destination, source);
      continue;
    }
    if (kernel.column_count == Capacity) {
      flush();
    }
    const tiling tiles(destination, moved, tile_bytes);
    const any_shape shape(moved.element_bytes, alignment_bits(destination, source.data));
    kernel.columns[kernel.column_count++] = {
        destination, source.data, source.bytes(), tiles, shape, static_cast<unsigned>(block_count)};
    block_count += tiles.count();
  }
  flush();
}

template <int Capacity>
void reverse_all(const call& caller, list<const target> targets, list<const range> sources) {
  reverse_columns<true, Capacity>(caller, targets, sources);
  reverse_columns<false, Capacity>(caller, targets, sources);
}

}  // namespace

void launch_reverse(const call& caller, list<const target> targets, list<const range> sources) {
  // One column has a kernel of its own, since a launch takes longer with more arguments.
  if (targets.size() == 1) {
    reverse_all<1>(caller, targets, sources);
  } else {
    reverse_all<tuning::reverse_columns_per_launch>(caller, targets, sources);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
