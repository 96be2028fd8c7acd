// Chosen rows between columns and records. A block builds an image of a tile of records in shared
// memory. Each warp moves a batch of one column at a time, in that column's widest unit, so the
// side that is not indexed is coalesced, and all of a row's scattered accesses are under way at
// once.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/kernels/stage.hpp>

#include "kernels/batch.hpp"
#include "kernels/capacity.hpp"
#include "kernels/kernels.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int image_bytes = tuning::pack_tile_bytes;

struct member {
  std::byte* column = nullptr;
  any_shape shape;
  std::uint16_t offset = 0;
  std::uint16_t first_batch = 0;
};

template <direction Way, indexed Side, int Capacity>
struct pack_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr bool indexes_records = Way == direction::to_columns && Side == indexed::source;
  struct shared_storage {
    staging_area<image_bytes> area;
    std::size_t chosen[tuning::pack_tile_rows];
  };

  std::byte* records = nullptr;
  any_shape record_shape;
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
    const unsigned record_bytes = record_shape.element_bytes();
    std::byte* const own = records + (indexes_records ? 0 : first * record_bytes);
    const staged_range image{shared.area.bytes, own, rows * record_shape.element_bytes()};
    const auto in_image = [&](int row) { return image.begin() + row * record_bytes; };
    const auto load_indices = [&] {
      block.for_each(rows, [&](int row) { shared.chosen[row] = indices[first + row]; });
    };

    if constexpr (Way == direction::to_records) {
      if (has_padding) {
        clear(block, image);
      }
      load_indices();
    } else if constexpr (indexes_records) {
      load_indices();
      block.barrier();
      copy_batches<memory_space::shared>(block, record_shape, rows, in_image, [&](int row) {
        return own + shared.chosen[row] * record_bytes;
      });
    } else {
      start_staging(block, image);
      load_indices();
    }
    block.barrier();
    move_members(block, shared, first, rows, in_image);
    if constexpr (Way == direction::to_records) {
      block.barrier();
      unstage(block, image);
    }
  }

 private:
  /// Between the columns and the image.
  template <class InImage>
  LANEWISE_DEVICE void move_members(const move_block& block, const shared_storage& shared,
                                    std::size_t first, int rows, InImage in_image) const {
    block.for_each_warp(batches, [&](int batch, warp team) {
      const member& own = members[member_of_batch[batch]];
      const unsigned bytes = own.shape.element_bytes();
      std::byte* const column = own.column + (indexes_records ? first * bytes : 0);
      const auto in_record = [&](int row) { return in_image(row) + own.offset; };
      const auto in_column = [&](int row) {
        return indexes_records ? column + row * bytes : column + shared.chosen[row] * bytes;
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

/// Whole batches if so many rows fit, or else whole warps.
int tile_rows_for(indexed side, int record_bytes, std::size_t size) {
  const int wanted = side == indexed::target ? tuning::unpack_tile_rows : tuning::pack_tile_rows;
  const int most =
      std::min(image_bytes / record_bytes, size < tuning::pack_few_rows ? warp_lanes : wanted);
  const int step = most >= batch_units ? batch_units : most >= warp_lanes ? warp_lanes : 1;
  return most / step * step;
}

template <direction Way, indexed Side, int Capacity>
void run(const call& caller, const conversion& job) {
  pack_kernel<Way, Side, Capacity> kernel;
  kernel.records = job.records;
  kernel.tile_rows = tile_rows_for(Side, static_cast<int>(job.layout.bytes), job.size);
  kernel.has_padding = job.has_padding();
  kernel.size = job.size;
  kernel.indices = job.rows.indices;
  const alignment_bits image(job.records, job.layout.bytes);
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

template <direction Way, indexed Side>
void run_for_count(const call& caller, const conversion& job) {
  with_capacity<tuning::few_members, max_interleaved_columns>(
      job.columns.size(),
      [&](auto capacity) { run<Way, Side, decltype(capacity)::value>(caller, job); });
}

}  // namespace

void launch_pack(const call& caller, direction way, const conversion& job) {
  if (way == direction::to_records) {
    run_for_count<direction::to_records, indexed::source>(caller, job);
  } else if (job.rows.side == indexed::source) {
    run_for_count<direction::to_columns, indexed::source>(caller, job);
  } else {
    run_for_count<direction::to_columns, indexed::target>(caller, job);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
