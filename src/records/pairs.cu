// Two columns of one size to pairs. A block stages both with contiguous reads, and writes whole
// lines. It is faster than interleave_kernel.cu on narrow elements, and takes many columns in one
// launch.
#include <cuda/cmath>
#include <lanewise/detail/backend/cpu_prefetch.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/tiling.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "movement/cpu_moves.hpp"
#include "movement/tile_size.hpp"
#include "movement/tuning.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int column_tile_bytes = tuning::move_tiles.bytes / 2;

template <class Split>
LANEWISE_DEVICE_INLINE void store_pairs(const move_block& block, std::byte* destination,
                                        Split split, int size, const std::byte* first,
                                        const std::byte* second) {
  const auto element_at = [=](int i) {
    return ((i & 1) == 0 ? first : second) + quotient<2>(i) * split.bytes();
  };
  if constexpr (moves_by_words(Split::unit_bytes, Split::fixed_units)) {
    store_packets(block, destination, split, 2 * size, element_at, [=](int place) {
      return zip_at<typename Split::unit>(element_at(place), element_at(place + 1));
    });
  } else {
    store_elements(block, destination, split, 2 * size, element_at);
  }
}

struct pairs_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    // A load may run past a tile.
    staging_area<column_tile_bytes + word_bytes> tiles[2];
  };

  std::byte* pairs = nullptr;
  const std::byte* columns[2] = {};
  tiling tiles;
  unit_split element;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const std::size_t offset = own.first * element.element_bytes();
    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, columns[i] + offset,
                          own.size * element.element_bytes()};
    };

    stage(block, 2, range_at);
    const std::byte* const first = range_at(0).begin();
    const std::byte* const second = range_at(1).begin();
    element.visit([&](auto split) {
      store_pairs(block, pairs + 2 * offset, split, own.size, first, second);
    });
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const pairs_kernel& kernel, const Block& block) {
  const tile own = kernel.tiles[block.index()];
  const std::size_t offset = own.first * kernel.element.element_bytes();
  std::byte* const pairs = kernel.pairs + 2 * offset;
  const std::byte* const first = kernel.columns[0] + offset;
  const std::byte* const second = kernel.columns[1] + offset;
  with_element(kernel.element.element_bytes(), [&](auto element) {
    const auto zip = [=](std::ptrdiff_t start, std::ptrdiff_t count) {
      expect_lines<Block>(pairs + 2 * start * element.bytes, 2 * count * element.bytes,
                          tuning::cpu_lead_bytes);
      LANEWISE_NO_UNROLL_ON_CPU
      for (std::ptrdiff_t i = start; i < start + count; ++i) {
        element.move(pairs + 2 * i * element.bytes, first + i * element.bytes);
        element.move(pairs + (2 * i + 1) * element.bytes, second + i * element.bytes);
      }
    };
    const int strip = cuda::ceil_div(tuning::cpu_pair_strip_bytes, 2 * element.bytes);
    int done = 0;
    for (; done + strip <= own.size; done += strip) {
      zip(done, strip);
    }
    zip(done, own.size - done);
  });
}

}  // namespace

bool is_pair(list<const range> columns, std::size_t row_bytes) {
  return columns.size() == 2 && columns[0].element_bytes == columns[1].element_bytes &&
         row_bytes == 2 * columns[0].element_bytes && row_bytes <= tuning::tiled_element_bytes;
}

void launch_interleave_pairs(const call& caller, list<const range> targets,
                             list<const range> columns) {
  const std::size_t all_bytes = bytes_of(columns);
  launch_for_columns<pairs_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    std::byte* const pairs = targets[i].data;
    const range& first = columns[i];
    const range& second = columns[targets.size() + i];
    const unit_split element(first.element_bytes, alignment_bits(pairs, first.data, second.data));
    // Zipping a word is as much work as gathering it by halves.
    const int step_bytes = step_bytes_of(element) == word_bytes ? 2 : element.unit_bytes();
    const tiling tiles(
        pairs, {first.size, 2 * first.element_bytes},
        tile_bytes_for(tuning::move_tiles, 2 * element.element_bytes(), step_bytes, all_bytes));
    add({pairs, {first.data, second.data}, tiles, element}, tiles.count());
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
