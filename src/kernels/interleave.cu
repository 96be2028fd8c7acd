// Columns to records and back. A block stages one side of some rows, rearranges them within shared
// memory, and unstages the other side. So global memory sees only whole lines, for any mix of types
// and offsets. In the middle step a lane keeps to one unit of the record and walks down the rows.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/kernels/tiling.hpp>

#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct member {
  std::byte* column = nullptr;
  std::uint16_t bytes = 0;
  std::uint16_t offset = 0;  // In the record.
  std::uint16_t span = 0;    // With the padding that follows.
  std::uint16_t slot = 0;    // In shared memory.
};

template <direction Way, int Capacity>
struct interleave_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int tile_bytes =
      Capacity <= tuning::few_members ? tuning::move_tile_bytes : tuning::wide_tile_bytes;
  static constexpr int padding = Capacity;  // Stands for a column of zeros.

  /// Unit `u` of row `r` lies at `origin + u * unit_bytes + r * pitch` among the columns.
  struct alignas(8) column_place {
    int origin;
    int pitch;
  };
  struct shared_storage {
    staging_area<tile_bytes> records;
    staging_area<tile_bytes + Capacity * 2 * word_bytes, 0> columns;
    column_place places[Capacity];
    std::uint8_t column_of_unit[tuning::tiled_record_bytes];
  };

  std::byte* records = nullptr;
  any_shape record;
  tiling tiles;
  int rows_per_pass = 1;
  int count = 0;
  member members[Capacity];

  explicit interleave_kernel(const conversion& job)
      : records(job.records), count(static_cast<int>(job.columns.size())) {
    alignment_bits edges(records);
    std::size_t narrowest = 0;
    for (int i = 0; i < count; ++i) {
      const range& column = job.columns[i];
      edges = alignment_bits(edges, column.data, column.element_bytes, job.layout.offsets[i]);
      narrowest = column.element_bytes < job.columns[narrowest].element_bytes ? i : narrowest;
    }
    record = any_shape(job.layout.bytes, edges);
    rows_per_pass = std::max(1, lanes / record.units().value());

    // Tiles end on sectors of what is written: the records, or the column that has fewest.
    const int rows = tile_bytes / record.element_bytes();
    const range& column = job.columns[narrowest];
    tiles = Way == direction::to_records ? tiling(records, {job.size, job.layout.bytes}, tile_bytes)
                                         : tiling(column.data, {job.size, column.element_bytes},
                                                  rows * static_cast<int>(column.element_bytes));

    int slot = 0;
    for (int i = 0; i < count; ++i) {
      const auto bytes = static_cast<std::uint16_t>(job.columns[i].element_bytes);
      const std::size_t offset = job.layout.offsets[i];
      const std::size_t end = i + 1 < count ? job.layout.offsets[i + 1] : job.layout.bytes;
      members[i] = {job.columns[i].data, bytes, static_cast<std::uint16_t>(offset),
                    static_cast<std::uint16_t>(end - offset), static_cast<std::uint16_t>(slot)};
      // The word that makes room for the column's offset also moves the next one to other banks.
      slot += round_up(rows * bytes, word_bytes) + word_bytes;
    }
  }

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    std::byte* const own_records = records + own.first * record.element_bytes();
    const staged_range image{shared.records.bytes, own_records, own.size * record.element_bytes()};
    const auto column_at = [&](int i) {
      const std::byte* const first = members[i].column + own.first * members[i].bytes;
      return staged_range::on_word(shared.columns.bytes + members[i].slot, first,
                                   own.size * members[i].bytes);
    };

    if constexpr (Way == direction::to_records) {
      start_staging_by_warp(block, count, column_at);
    } else {
      start_staging(block, image);
    }
    with_unit(record.unit_bytes(), [&](auto unit) {
      map_units<sizeof unit>(block, shared, column_at);
      block.barrier();
      rearrange<decltype(unit)>(block, shared, image.begin(), own.size);
    });
    block.barrier();
    if constexpr (Way == direction::to_records) {
      unstage(block, image);
    } else {
      block.for_each_warp(count, [&](int i, warp team) { unstage(team, column_at(i)); });
    }
  }

 private:
  template <int UnitBytes, class ColumnAt>
  LANEWISE_DEVICE void map_units(const move_block& block, shared_storage& shared,
                                 ColumnAt column_at) const {
    block.for_each_warp(count, [&](int i, warp team) {
      const member own = members[i];
      const auto begin = static_cast<int>(column_at(i).begin() - shared.columns.bytes);
      team.once([&] { shared.places[i] = {begin - own.offset, own.bytes}; });
      team.for_each(quotient<UnitBytes>(own.span), [&](int unit) {
        shared.column_of_unit[quotient<UnitBytes>(own.offset) + unit] =
            unit * UnitBytes < own.bytes ? i : padding;
      });
    });
  }

  template <class Unit>
  LANEWISE_DEVICE void rearrange(const move_block& block, shared_storage& shared, std::byte* image,
                                 int rows) const {
    constexpr int unit_bytes = sizeof(Unit);
    const int end = rows * record.element_bytes();
    const int step = rows_per_pass * record.element_bytes();

    block.for_each(rows_per_pass * record.units().value(), [&](int lane) {
      const int row = record.units().divide(lane);
      const int unit = lane - row * record.units().value();
      const int column = shared.column_of_unit[unit];
      const bool is_padding = column == padding;
      const auto [origin, pitch] = shared.places[is_padding ? 0 : column];
      int in_columns = origin + unit * unit_bytes + row * pitch;

      for (int in_image = lane * unit_bytes; in_image < end; in_image += step) {
        if constexpr (Way == direction::to_records) {
          move_block::store(
              image + in_image,
              is_padding ? Unit{} : move_block::load<Unit>(shared.columns.bytes + in_columns));
        } else if (!is_padding) {
          move_block::store(shared.columns.bytes + in_columns,
                            move_block::load<Unit>(image + in_image));
        }
        in_columns += rows_per_pass * pitch;
      }
    });
  }
};

template <direction Way, int Capacity>
void run(const call& caller, const conversion& job) {
  const interleave_kernel<Way, Capacity> kernel(job);
  launch(caller, kernel, kernel.tiles.count());
}

template <direction Way>
void convert_in_tiles(const call& caller, const conversion& job) {
  (job.columns.size() <= tuning::few_members ? run<Way, tuning::few_members>
                                             : run<Way, max_interleaved_columns>)(caller, job);
}

}  // namespace

void launch_interleave(const call& caller, direction way, const conversion& job) {
  (way == direction::to_records ? convert_in_tiles<direction::to_records>
                                : convert_in_tiles<direction::to_columns>)(caller, job);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
