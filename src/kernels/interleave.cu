// Interleave. A block stages the same rows of every column, each a contiguous read, and writes them
// as one contiguous range.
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
struct interleave_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    staging_area<tuning::move_tile_bytes, Columns::capacity> area;
    int column_starts[Columns::capacity];
  };

  std::byte* destination;
  Columns columns;
  int slot_bytes;
  tiling tiles;
  Shape shape;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const int count = columns.count.value();
    const int element_bytes = shape.bytes();
    const std::size_t offset = own.first * element_bytes;

    if (!coalesces()) {
      const Columns from = columns;
      std::byte* const rows = destination + offset * count;
      block.for_each(own.size, [=, each = shape](int row) {
        for (int column = 0; column < from.count.value(); ++column) {
          move_element(each, rows + (row * from.count.value() + column) * each.bytes(),
                       from.addresses[column] + offset + row * each.bytes());
        }
      });
      return;
    }

    const auto range_at = [&](int column) {
      return staged_range{shared.area.bytes + column * slot_bytes,
                          columns.addresses[column] + offset, own.size * element_bytes};
    };
    const auto start_of = [&](int column) {
      return static_cast<int>(range_at(column).begin() - shared.area.bytes);
    };

    if constexpr (!Columns::is_pair) {
      block.each_lane(count, [&](int column) { shared.column_starts[column] = start_of(column); });
    }
    stage(block, count, range_at);

    const int pair_starts[] = {start_of(0), start_of(1)};
    store_elements(block, destination + offset * count, shape, own.size * count, [&](int i) {
      const int row = columns.count.divide(i);
      const int column = i - row * count;
      const int start = Columns::is_pair ? (column == 0 ? pair_starts[0] : pair_starts[1])
                                         : shared.column_starts[column];
      return shared.area.bytes + start + row * element_bytes;
    });
  }
};

}  // namespace

void launch_interleave(const call& caller, std::byte* destination,
                       list<const std::byte* const> columns, extent column) {
  const std::size_t row_bytes = column.element_bytes * columns.size();
  if (!shares_tiles(columns.size(), column.element_bytes)) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      copy_column(caller, destination + i * column.element_bytes, row_bytes, columns[i],
                  column.element_bytes, column);
    }
    return;
  }

  const int count = static_cast<int>(columns.size());
  const int part_bytes = column_tile_bytes(count);
  const tiling tiles(destination, {column.size, row_bytes}, part_bytes * count);
  with_column_set(columns, destination, column.element_bytes, [&](auto set, auto shape) {
    using kernel = interleave_kernel<decltype(set), decltype(shape)>;
    launch(caller, kernel{destination, set, part_bytes + tuning::line_bytes, tiles, shape},
           tiles.count());
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
