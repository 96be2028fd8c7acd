// Deinterleave. A block stages some rows with one contiguous read, and writes each column's share
// of them as a contiguous range.
#include "kernels/column_set.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"
#include "kernels/stage.hpp"
#include "kernels/store.hpp"
#include "kernels/tiling.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Columns, class Shape>
struct deinterleave_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  using shared_storage = staging_area<tuning::move_tile_bytes>;

  Columns columns;
  const std::byte* source;
  tiling tiles;
  Shape shape;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const int element_bytes = shape.bytes();
    const int row_bytes = element_bytes * columns.count.value();

    if (!coalesces()) {
      const Columns to = columns;
      const std::byte* const rows = source + own.first * row_bytes;
      const std::size_t offset = own.first * element_bytes;
      block.for_each(own.size, [=, each = shape](int row) {
        for (int column = 0; column < to.count.value(); ++column) {
          move_element(each, to.addresses[column] + offset + row * each.bytes(),
                       rows + (row * to.count.value() + column) * each.bytes());
        }
      });
      return;
    }

    const std::byte* const rows =
        stage(block, {shared.bytes, source + own.first * row_bytes, own.size * row_bytes});

    for (int column = 0; column < columns.count.value(); ++column) {
      const std::byte* const first = rows + column * element_bytes;
      store_elements(block, columns.addresses[column] + own.first * element_bytes, shape, own.size,
                     [=](int row) { return first + row * row_bytes; });
    }
  }
};

}  // namespace

void launch_deinterleave(const call& caller, list<std::byte* const> columns,
                         const std::byte* source, extent column) {
  if (!shares_tiles(columns.size(), column.element_bytes)) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      copy_column(caller, columns[i], column.element_bytes, source + i * column.element_bytes,
                  column.element_bytes * columns.size(), column);
    }
    return;
  }

  const tiling tiles(columns[0], column, column_tile_bytes(static_cast<int>(columns.size())));
  with_column_set(columns, source, column.element_bytes, [&](auto set, auto shape) {
    using kernel = deinterleave_kernel<decltype(set), decltype(shape)>;
    launch(caller, kernel{set, source, tiles, shape}, tiles.count());
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
