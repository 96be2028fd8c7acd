// Chosen rows between columns and records. A block builds an image of a tile of records in shared
// memory. Each warp moves a pass of one column at a time, in that column's widest unit, so the
// side that is not indexed is coalesced, and all of a row's scattered accesses are under way at
// once.
#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/tile/argument_capacity.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <type_traits>

#include "movement/index_prefetch.hpp"
#include "records/cpu_strips.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr int image_bytes = tuning::pack_tile_bytes;

struct packed_member {
  std::byte* column = nullptr;
  unit_split split;
  std::uint16_t offset = 0;
  std::uint16_t first_pass = 0;
};

template <direction Way, indexed Side, int Capacity>
struct pack_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr bool indexes_records = reads_indexed_records(Way, Side);
  struct shared_storage {
    staging_area<image_bytes> area;
    std::size_t chosen[tuning::pack_tile_rows];
  };

  std::byte* records = nullptr;
  unit_split record_split;
  int tile_rows = 0;
  int passes = 0;
  bool has_padding = false;
  std::size_t size = 0;
  position_list indices;
  packed_member members[Capacity];
  std::uint8_t member_of_pass[image_bytes / pass_units + Capacity] = {};

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const unsigned record_bytes = record_split.element_bytes();
    std::byte* const own = records + (indexes_records ? 0 : first * record_bytes);
    const staged_range image{shared.area.bytes, own, rows * record_split.element_bytes()};
    const auto in_image = [&](int row) { return image.begin() + row * record_bytes; };
    const auto is_wanted = [&](int row) {
      return Side != indexed::some_sources || shared.chosen[row] != no_row;
    };
    const auto load_indices = [&] {
      block.for_each(rows, [&](int row) { shared.chosen[row] = indices[first + row]; });
    };

    if constexpr (Way == direction::to_records) {
      if (has_padding) {
        clear(block, image);
      }
      load_indices();
    } else if constexpr (indexes_records) {
      prefetch_indices(block, indices, first + std::size_t{tuning::index_lead_blocks} * tile_rows,
                       tile_rows);
      load_indices();
      block.barrier();
      copy_scattered<memory_space::shared>(
          block, record_split, rows, in_image,
          [&](int row) { return own + shared.chosen[row] * record_bytes; }, is_wanted);
    } else {
      start_staging(block, image);
      load_indices();
    }
    block.barrier();
    move_members(block, shared, first, rows, in_image, is_wanted);
    if constexpr (Way == direction::to_records) {
      block.barrier();
      unstage(block, image);
    }
  }

 private:
  /// Between the columns and the image.
  template <class InImage, class Wanted>
  LANEWISE_DEVICE_INLINE void move_members(const move_block& block, const shared_storage& shared,
                                           std::size_t first, int rows, InImage in_image,
                                           Wanted is_wanted) const {
    block.for_each_warp(passes, [&](int pass, warp team) {
      const packed_member& own = members[member_of_pass[pass]];
      const unsigned bytes = own.split.element_bytes();
      std::byte* const column = own.column + (indexes_records ? first * bytes : 0);
      const auto in_record = [&](int row) { return in_image(row) + own.offset; };
      const auto in_column = [&](int row) {
        return indexes_records ? column + row * bytes : column + shared.chosen[row] * bytes;
      };
      if constexpr (Way == direction::to_records) {
        copy_one_pass<memory_space::shared>(block, team, own.split, rows, pass - own.first_pass,
                                            in_record, in_column);
      } else {
        copy_one_pass<memory_space::global>(block, team, own.split, rows, pass - own.first_pass,
                                            in_column, in_record, is_wanted);
      }
    });
  }
};

/// On a CPU, indexed records go a field at a time instead.
template <direction Way, indexed Side, int Capacity, class Block,
          std::enable_if_t<!pack_kernel<Way, Side, Capacity>::indexes_records, int> = 0>
LANEWISE_DEVICE_INLINE void cpu_loop(const pack_kernel<Way, Side, Capacity>& kernel,
                                     const Block& block) {
  const std::size_t first = std::size_t{block.index()} * kernel.tile_rows;
  const auto rows = static_cast<int>(lesser<std::size_t>(kernel.size - first, kernel.tile_rows));
  const int record_bytes = kernel.record_split.element_bytes();
  record_tile<Way, Block> own{kernel.records + first * record_bytes, record_bytes, rows,
                              kernel.has_padding};
  for (const packed_member& each :
       list<const packed_member>(kernel.members, kernel.member_of_pass[kernel.passes - 1] + 1)) {
    own.add_member(each.column, each.split.element_bytes(), each.offset);
  }
  kernel.indices.visit(
      [&](const auto* chosen) { own.convert(chosen + first, kernel.size - first); });
}

/// Whole passes if so many rows fit, or else whole warps.
int tile_rows_for(indexed side, int record_bytes, std::size_t size) {
  const int wanted = side == indexed::target ? tuning::unpack_tile_rows : tuning::pack_tile_rows;
  const bool is_few = size < tuning::pack_few_rows.here();
  const int most = std::min(image_bytes / record_bytes, is_few ? warp_lanes : wanted);
  const int step = most >= pass_units ? pass_units : most >= warp_lanes ? warp_lanes : 1;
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
  kernel.record_split = unit_split(job.layout.bytes, image);

  for (std::size_t i = 0; i < job.columns.size(); ++i) {
    const range& column = job.columns[i];
    const std::size_t offset = job.layout.offsets[i];
    const unit_split split(column.element_bytes, alignment_bits(image, column.data, offset));
    kernel.members[i] = {column.data, split, static_cast<std::uint16_t>(offset),
                         static_cast<std::uint16_t>(kernel.passes)};
    const int count = pass_count(split, kernel.tile_rows);
    std::fill_n(kernel.member_of_pass + kernel.passes, count, i);
    kernel.passes += count;
  }
  launch(caller, kernel, cuda::ceil_div(job.size, kernel.tile_rows));
}

template <direction Way, indexed Side>
void run_for_count(const call& caller, const conversion& job) {
  with_argument_capacity<tuning::few_members, max_interleaved_columns>(
      job.columns.size(),
      [&](auto capacity) { run<Way, Side, decltype(capacity)::value>(caller, job); });
}

}  // namespace

void launch_pack(const call& caller, direction way, const conversion& job) {
  if (way == direction::to_records) {
    run_for_count<direction::to_records, indexed::source>(caller, job);
  } else if (job.rows.side == indexed::source) {
    run_for_count<direction::to_columns, indexed::source>(caller, job);
  } else if (job.rows.side == indexed::some_sources) {
    run_for_count<direction::to_columns, indexed::some_sources>(caller, job);
  } else {
    run_for_count<direction::to_columns, indexed::target>(caller, job);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
