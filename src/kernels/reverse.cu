// Reverse. Global memory is only ever read and written forwards, in whole lines: a block stages the
// tile at the mirrored place, and the order turns round on the way out of shared memory.
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/kernels/tiling.hpp>
#include <type_traits>

#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <bool InPlace>
constexpr tuning::tile_sizes tile_sizes = InPlace ? tuning::swap_tiles : tuning::move_tiles;

/// In place, the tiles cover the front half, and a block exchanges its tile with the mirrored one.
template <bool InPlace>
struct reverse_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int tiles_per_block = InPlace ? 2 : 1;
  struct shared_storage {
    staging_area<tile_sizes<InPlace>.bytes> tiles[tiles_per_block];
  };

  std::byte* destination = nullptr;
  std::conditional_t<InPlace, std::byte, const std::byte>* source = nullptr;
  std::size_t total_bytes = 0;
  tiling tiles;
  any_shape element;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const int bytes = own.size * element.element_bytes();
    const std::size_t front = own.first * element.element_bytes();
    const std::size_t back = total_bytes - front - bytes;

    if (!coalesces()) {  // A CPU reads backwards as fast as forwards.
      element.visit([&](auto shape) {
        move_mirrored(block, shape, destination + front, source + back, own.size);
      });
      return;
    }

    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, source + (i == 0 ? back : front), bytes};
    };
    stage(block, tiles_per_block, range_at);
    element.visit([&](auto shape) {
      for (int i = 0; i < tiles_per_block; ++i) {
        store_reversed(block, destination + (i == 0 ? front : back), shape, range_at(i).begin(),
                       own.size);
      }
    });
  }
};

template <bool InPlace>
void reverse_large_elements(const call& caller, std::byte* destination, const range& source) {
  const range backwards = source.reversed();
  if constexpr (InPlace) {
    launch_run_swap(caller, {destination, source.pitch}, backwards.elements<std::byte>(),
                    {source.size / 2, source.element_bytes});
  } else {
    launch_run_copy(caller, {destination, source.pitch}, backwards.elements(),
                    {source.size, source.element_bytes});
  }
}

/// Reverses those of the columns that are in place, or those that are not.
template <bool InPlace>
void reverse_columns(const call& caller, list<const range> targets, list<const range> sources) {
  const std::size_t all_bytes = bytes_of(sources);
  launch_jointly<reverse_kernel<InPlace>>(caller, targets.size(), [&](std::size_t i, auto add) {
    std::byte* const destination = targets[i].data;
    const range& source = sources[i];
    const extent moved{InPlace ? source.size / 2 : source.size, source.element_bytes};
    if ((destination == source.data) != InPlace || moved.size == 0) {
      return;
    }
    if (moved.element_bytes > tuning::tiled_element_bytes) {
      reverse_large_elements<InPlace>(caller, destination, source);
      return;
    }
    const any_shape element(moved.element_bytes, alignment_bits(destination, source.data));
    const tiling tiles(destination, moved,
                       tile_bytes_for(tile_sizes<InPlace>, element.element_bytes(),
                                      step_bytes_of(element), all_bytes));
    add({destination, source.data, source.bytes(), tiles, element}, tiles.count());
  });
}

}  // namespace

void launch_reverse(const call& caller, list<const range> targets, list<const range> sources) {
  reverse_columns<true>(caller, targets, sources);
  reverse_columns<false>(caller, targets, sources);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
