// Two columns of one size to pairs. A block stages both with contiguous reads, and writes whole
// lines. It is faster than interleave.cu on narrow elements, and takes many columns in one launch.
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/kernels/tiling.hpp>
#include <lanewise/detail/kernels/words.hpp>

#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int column_tile_bytes = tuning::move_tiles.bytes / 2;

template <class Shape>
LANEWISE_DEVICE void store_pairs(const move_block& block, std::byte* destination, Shape shape,
                                 int size, const std::byte* first, const std::byte* second) {
  const auto element_at = [=](int i) {
    return ((i & 1) == 0 ? first : second) + quotient<2>(i) * shape.bytes();
  };
  if constexpr (moves_by_words(Shape::unit_bytes, Shape::fixed_units)) {
    const auto word_from = [=](int i) {
      return move_block::load_shifted(element_at(i), phase(element_at(i), word_bytes));
    };
    store_packets(block, destination, shape, 2 * size, element_at, [=](int place) {
      return zip_fronts<typename Shape::unit>(word_from(place), word_from(place + 1));
    });
  } else {
    store_elements(block, destination, shape, 2 * size, element_at);
  }
}

struct pairs_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    // A word's load may run past a tile.
    staging_area<column_tile_bytes + 2 * word_bytes> tiles[2];
  };

  std::byte* pairs = nullptr;
  const std::byte* columns[2] = {};
  tiling tiles;
  any_shape element;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const std::size_t offset = own.first * element.element_bytes();
    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, columns[i] + offset,
                          own.size * element.element_bytes()};
    };

    if (coalesces()) {  // A CPU reads the columns where they are.
      stage(block, 2, range_at);
    }
    const std::byte* const first = coalesces() ? range_at(0).begin() : range_at(0).source;
    const std::byte* const second = coalesces() ? range_at(1).begin() : range_at(1).source;
    element.visit([&](auto shape) {
      store_pairs(block, pairs + 2 * offset, shape, own.size, first, second);
    });
  }
};

}  // namespace

bool is_pair(list<const range> columns, std::size_t row_bytes) {
  return columns.size() == 2 && columns[0].element_bytes == columns[1].element_bytes &&
         row_bytes == 2 * columns[0].element_bytes && row_bytes <= tuning::tiled_element_bytes;
}

void launch_interleave_pairs(const call& caller, list<const range> targets,
                             list<const range> columns) {
  const std::size_t all_bytes = bytes_of(columns);
  launch_jointly<pairs_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    std::byte* const pairs = targets[i].data;
    const range& first = columns[i];
    const range& second = columns[targets.size() + i];
    const any_shape element(first.element_bytes, alignment_bits(pairs, first.data, second.data));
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
