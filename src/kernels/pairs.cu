// Two columns of one size to pairs and back. A block stages its inputs with contiguous reads and
// writes whole lines. Unlike records.cu, it keeps its speed on units of one and two bytes.
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/kernels/tiling.hpp>

#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int column_tile_bytes = tuning::move_tile_bytes / 2;

/// A CPU stages nothing, and reads the range where it is.
LANEWISE_DEVICE const std::byte* readable(const staged_range& range) {
  return coalesces() ? range.begin() : range.source;
}

struct interleave_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    staging_area<column_tile_bytes> tiles[2];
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

    if (coalesces()) {
      stage(block, 2, range_at);
    }
    const std::byte* const first = readable(range_at(0));
    const std::byte* const second = readable(range_at(1));
    element.visit([&](auto shape) {
      store_elements(block, pairs + 2 * offset, shape, 2 * own.size, [=](int i) {
        return ((i & 1) == 0 ? first : second) + quotient<2>(i) * shape.bytes();
      });
    });
  }
};

struct deinterleave_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  using shared_storage = staging_area<tuning::move_tile_bytes>;

  std::byte* columns[2];
  const std::byte* pairs;
  tiling tiles;
  any_shape element;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const std::size_t offset = own.first * element.element_bytes();
    const staged_range rows{shared.bytes, pairs + 2 * offset,
                            2 * own.size * element.element_bytes()};

    if (coalesces()) {
      stage(block, 1, [&](int /*only*/) { return rows; });
    }
    element.visit([&](auto shape) {
      for (int column = 0; column < 2; ++column) {
        const std::byte* const first = readable(rows) + column * shape.bytes();
        store_elements(block, columns[column] + offset, shape, own.size,
                       [=](int row) { return first + 2 * row * shape.bytes(); });
      }
    });
  }
};

}  // namespace

bool is_pair(list<const range> columns, std::size_t row_bytes) {
#ifdef NOPAIR
  return false;
#endif
  return columns.size() == 2 && columns[0].element_bytes == columns[1].element_bytes &&
         row_bytes == 2 * columns[0].element_bytes && row_bytes <= tuning::move_tile_bytes;
}

void launch_interleave_pairs(const call& caller, list<const range> targets,
                             list<const range> columns) {
  launch_jointly<interleave_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    std::byte* const pairs = targets[i].data;
    const range& first = columns[i];
    const range& second = columns[targets.size() + i];
    const tiling tiles(pairs, {first.size, 2 * first.element_bytes}, tuning::move_tile_bytes);
    const any_shape element(first.element_bytes, alignment_bits(pairs, first.data, second.data));
    add({pairs, {first.data, second.data}, tiles, element}, tiles.count());
  });
}

void launch_deinterleave_pair(const call& caller, list<const range> columns,
                              const std::byte* pairs) {
  const range& first = columns[0];
  const tiling tiles(first.data, {first.size, first.element_bytes}, column_tile_bytes);
  const any_shape element(first.element_bytes, alignment_bits(pairs, first.data, columns[1].data));
  launch(caller, deinterleave_kernel{{first.data, columns[1].data}, pairs, tiles, element},
         tiles.count());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
