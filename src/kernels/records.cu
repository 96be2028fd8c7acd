// Columns to records and back. A block builds an image of a tile of records in shared memory. Each
// warp moves a batch of one column at a time, in that column's widest unit, and the records move as
// one range. So both sides are coalesced, for any mix of types.
#include <algorithm>
#include <array>
#include <cstdint>
#include <lanewise/detail/kernels/stage.hpp>
#include <vector>

#include "kernels/batch.hpp"
#include "kernels/kernels.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int image_bytes = tuning::record_tile_bytes;

enum class direction : unsigned char { to_records, to_columns };

struct member {
  std::byte* column = nullptr;
  any_shape shape;
  std::uint16_t offset = 0;
  std::uint16_t first_batch = 0;
};

template <direction Way, indexed Side, int Capacity>
struct records_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr bool has_indices = Side != indexed::neither;
  static constexpr bool indexes_records = Way == direction::to_columns && Side == indexed::source;
  static constexpr bool indexes_columns = has_indices && !indexes_records;
  struct shared_storage {
    staging_area<image_bytes> area;
    std::size_t chosen[has_indices ? tuning::record_tile_indices : 1];
  };

  std::byte* records = nullptr;
  any_shape record_shape;
  int image_pitch = 0;
  int tile_rows = 0;
  int batches = 0;
  bool has_padding = false;
  std::size_t size = 0;
  position_list indices;
  member members[Capacity];
  std::uint8_t member_of_batch[image_bytes / batch_units + Capacity] = {};

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const int record_bytes = record_shape.element_bytes();
    std::byte* const own = records + (indexes_records ? 0 : first * record_bytes);
    const staged_range whole{shared.area.bytes, own, rows * record_bytes};
    const bool is_one_range = image_pitch == record_bytes && !indexes_records;

    const auto in_image = [&](int row) { return whole.begin() + row * image_pitch; };
    const auto in_records = [&](int row) {
      return indexes_records ? own + shared.chosen[row] * record_bytes : own + row * record_bytes;
    };
    const auto load_indices = [&] {
      block.for_each(rows, [&](int row) { shared.chosen[row] = indices[first + row]; });
    };

    if constexpr (Way == direction::to_records) {
      if (has_padding) {
        block.for_each(sizeof shared.area / word_bytes, [&](int i) {
          move_block::store(shared.area.bytes + i * word_bytes, word{});
        });
      }
      if constexpr (has_indices) {
        load_indices();
      }
      if (has_padding || has_indices) {
        block.barrier();
      }
      move_members(block, shared, first, rows, in_image);
      block.barrier();
      if (is_one_range) {
        unstage(block, whole.slot, own, whole.bytes);
      } else {
        copy_batches<memory_space::global>(block, record_shape, rows, in_records, in_image);
      }
    } else {
      if constexpr (indexes_records) {
        load_indices();
        block.barrier();
      }
      if (is_one_range) {
        start_staging(block, whole);
      } else {
        copy_batches<memory_space::shared>(block, record_shape, rows, in_image, in_records);
      }
      if constexpr (indexes_columns) {
        load_indices();
      }
      block.barrier();
      move_members(block, shared, first, rows, in_image);
    }
  }

 private:
  /// Between the columns and the image.
  template <class InImage>
  LANEWISE_DEVICE void move_members(const move_block& block, const shared_storage& shared,
                                    std::size_t first, int rows, InImage in_image) const {
    block.for_each_warp(batches, [&](int batch, warp team) {
      const member& own = members[member_of_batch[batch]];
      const int bytes = own.shape.element_bytes();
      std::byte* const column = own.column + (indexes_columns ? 0 : first * bytes);
      const auto in_record = [&](int row) { return in_image(row) + own.offset; };
      const auto in_column = [&](int row) {
        return indexes_columns ? column + shared.chosen[row] * bytes : column + row * bytes;
      };
      if constexpr (Way == direction::to_records) {
        copy_batch<memory_space::shared>(block, team, own.shape, rows, batch - own.first_batch,
                                         in_record, in_column);
      } else {
        copy_batch<memory_space::global>(block, team, own.shape, rows, batch - own.first_batch,
                                         in_column, in_record);
      }
    });
  }
};

/// An odd number of the widest units, so that a column's elements fall in different banks.
int image_pitch_for(const record_layout& layout, list<const range> columns) {
  int unit_bytes = sizeof(std::uint32_t);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const alignment_bits sizes(columns[i].element_bytes, layout.offsets[i], layout.bytes);
    unit_bytes = std::max(unit_bytes, sizes.unit_bytes());
  }
  const auto bytes = static_cast<int>(layout.bytes);
  return bytes % (2 * unit_bytes) == 0 ? bytes + unit_bytes : bytes;
}

/// Whole batches if so many rows fit, or else whole warps.
int tile_rows_for(int image_pitch, bool has_indices) {
  const int most =
      std::min(image_bytes / image_pitch, has_indices ? tuning::record_tile_indices : image_bytes);
  const int step = most >= batch_units ? batch_units : most >= warp_lanes ? warp_lanes : 1;
  return most / step * step;
}

bool has_padding(const record_layout& layout, list<const range> columns) {
  std::size_t used_bytes = 0;
  for (const range& column : columns) {
    used_bytes += column.element_bytes;
  }
  return used_bytes < layout.bytes;
}

struct conversion {
  std::byte* records;
  record_layout layout;
  list<const range> columns;
  std::size_t size;
  selection rows;
};

template <direction Way, indexed Side, int Capacity>
void convert_in_tiles(const call& caller, const conversion& job) {
  records_kernel<Way, Side, Capacity> kernel;
  kernel.records = job.records;
  kernel.image_pitch = image_pitch_for(job.layout, job.columns);
  kernel.tile_rows = tile_rows_for(kernel.image_pitch, kernel.has_indices);
  kernel.has_padding = has_padding(job.layout, job.columns);
  kernel.size = job.size;
  kernel.indices = job.rows.indices;
  const alignment_bits image(job.records, job.layout.bytes, std::ptrdiff_t{kernel.image_pitch});
  kernel.record_shape = any_shape(job.layout.bytes, image);

  for (std::size_t i = 0; i < job.columns.size(); ++i) {
    const range& column = job.columns[i];
    const std::size_t offset = job.layout.offsets[i];
    const any_shape shape(column.element_bytes, alignment_bits(image, column.data, offset));
    kernel.members[i] = {column.data, shape, static_cast<std::uint16_t>(offset),
                         static_cast<std::uint16_t>(kernel.batches)};
    const int count = batch_count(shape, kernel.tile_rows);
    std::fill_n(kernel.member_of_batch + kernel.batches, count, i);
    kernel.batches += count;
  }
  launch(caller, kernel, pieces<std::size_t>(job.size, kernel.tile_rows));
}

/// For records that outgrow the image, and for a CPU, which needs none.
template <direction Way>
void convert_by_field(const call& caller, const conversion& job) {
  std::vector<range> fields;
  for (std::size_t i = 0; i < job.columns.size(); ++i) {
    fields.push_back({job.records + job.layout.offsets[i],
                      job.size,
                      job.columns[i].element_bytes,
                      {},
                      static_cast<std::ptrdiff_t>(job.layout.bytes)});
  }
  if constexpr (Way == direction::to_records) {
    if (has_padding(job.layout, job.columns)) {
      launch_fill(caller, std::array{range{job.records, job.size * job.layout.bytes, 1, {}}},
                  std::array<const void*, 1>{""});
    }
    launch_element_copy(caller, fields, job.columns, job.size, job.rows);
  } else {
    launch_element_copy(caller, job.columns, fields, job.size, job.rows);
  }
}

template <direction Way>
void convert_rows(const call& caller, const conversion& job) {
  if (!coalesces() || job.layout.bytes + sizeof(std::uint64_t) > image_bytes) {
    convert_by_field<Way>(caller, job);
    return;
  }
  with_side(job.rows.side, [&](auto side) {
    if constexpr (Way == direction::to_columns || decltype(side)::value != indexed::target) {
      (job.columns.size() <= tuning::few_members
           ? convert_in_tiles<Way, decltype(side)::value, tuning::few_members>
           : convert_in_tiles<Way, decltype(side)::value, max_interleaved_columns>)(caller, job);
    }
  });
}

}  // namespace

void launch_to_records(const call& caller, std::byte* records, const record_layout& layout,
                       list<const range> columns, std::size_t size, const selection& rows) {
  convert_rows<direction::to_records>(caller, {records, layout, columns, size, rows});
}

void launch_to_columns(const call& caller, list<const range> columns, std::byte* records,
                       const record_layout& layout, std::size_t size, const selection& rows) {
  convert_rows<direction::to_columns>(caller, {records, layout, columns, size, rows});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
