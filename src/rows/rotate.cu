// `rotate_in_place`. A short rotation saves the shorter part in scratch, and slides the longer over
// its place. A longer one is first cut down as in Euclid's algorithm: one pass puts the longer part
// in its place, and leaves the shorter to be rotated within itself.
#include <algorithm>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/tiling.hpp>

#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "rows/slide.hpp"
#include "rows/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A chain is `links` tiles, `stride` bytes apart. Each takes the place of the one before, and the
/// first that of the last. A block has a whole chain, so it waits for no other.
struct chain_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int tile_bytes = tuning::chain_tile_bytes;
  struct shared_storage {
    staging_area<tile_bytes + word_bytes> saved;
    staging_area<tile_bytes + word_bytes> passing;
  };

  std::byte* heads = nullptr;
  tiling tiles;  // Of the heads.
  std::ptrdiff_t stride = 0;
  std::size_t links = 0;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    std::byte* link = heads + own.first;
    const staged_range head{shared.saved.bytes, link, own.size};
    start_staging(block, head);
    for (std::size_t done = 1; done < links; ++done, link += stride) {
      const staged_range next{shared.passing.bytes, link + stride, own.size};
      start_staging(block, next);
      block.barrier();
      store_bytes(block, link, next.begin(), own.size);
      block.barrier();
    }
    store_bytes(block, link, head.begin(), own.size);
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const chain_kernel& kernel, const Block& block) {
  const tile own = kernel.tiles[block.index()];
  std::byte* link = kernel.heads + own.first;
  std::byte head[chain_kernel::tile_bytes];
  memcpy(head, link, own.size);
  for (std::size_t done = 1; done < kernel.links; ++done, link += kernel.stride) {
    memcpy(link, link + kernel.stride, own.size);
  }
  memcpy(link, head, own.size);
}

/// Of `size` rows from `first`, where the one `middle` further on is to become the first.
struct rotation {
  std::size_t first;
  std::size_t size;
  std::size_t middle;

  [[nodiscard]] bool goes_down() const { return middle <= size - middle; }
  [[nodiscard]] std::size_t shorter() const { return std::min(middle, size - middle); }
  [[nodiscard]] std::size_t longer() const { return size - shorter(); }

  /// Where `count` rows start that lie `offset` from the shorter part's end of the range.
  [[nodiscard]] std::size_t row_at(std::size_t offset, std::size_t count) const {
    return first + (goes_down() ? offset : size - offset - count);
  }

  [[nodiscard]] slide of_longer(list<const range> columns) const {
    return {columns, row_at(0, longer()), row_at(shorter(), longer()), longer()};
  }

  /// What is left to do after the chains.
  [[nodiscard]] rotation remainder() const {
    const std::size_t excess = size % shorter();
    return {row_at(longer(), shorter()), shorter(), goes_down() ? shorter() - excess : excess};
  }
};

/// The shorter part's rows are the heads. Those of the first `excess` have a link more.
void launch_chains(const call& caller, list<const range> columns, const rotation& job) {
  const std::size_t width = job.shorter();
  const std::size_t excess = job.size % width;
  launch_for_columns<chain_kernel>(caller, 2 * columns.size(), [&](std::size_t i, auto add) {
    const range& column = columns[i / 2];
    const bool are_longer = i % 2 == 0;
    const std::size_t count = are_longer ? excess : width - excess;
    if (count > 0) {
      const range heads = column.part(job.row_at(are_longer ? 0 : excess, count), count);
      const tiling tiles(heads.data, {heads.bytes(), 1}, chain_kernel::tile_bytes);
      const auto stride = static_cast<std::ptrdiff_t>(width * column.element_bytes);
      add({heads.data, tiles, job.goes_down() ? stride : -stride,
           job.size / width + (are_longer ? 1 : 0)},
          tiles.count());
    }
  });
}

std::size_t room_for(const range& column, std::size_t rows) {
  return round_up(rows * column.element_bytes, least_alignment);
}

std::size_t scratch_to_slide(list<const range> columns, const rotation& job) {
  std::size_t bytes = job.of_longer(columns).scratch_bytes();
  for (const range& column : columns) {
    bytes += room_for(column, job.shorter());
  }
  return bytes;
}

void launch_slide(const call& caller, list<const range> columns, const rotation& job,
                  std::byte* scratch) {
  const std::size_t count = job.shorter();
  column_list saved;
  for (const range& column : columns) {
    saved.push_back({scratch, count, column.element_bytes, {}});
    scratch += room_for(column, count);
  }
  launch_copy(caller, saved, column_list(columns, job.row_at(0, count), count));
  job.of_longer(columns).launch(caller, scratch);
  launch_copy(caller, column_list(columns, job.row_at(job.longer(), count), count), saved);
}

void rotate_by_reversing(const call& caller, list<const range> columns, std::size_t middle) {
  column_list parts;
  for (const range& column : columns) {
    parts.push_back(column.part(0, middle));
    parts.push_back(column.part(middle, column.size - middle));
  }
  launch_reverse(caller, parts, parts);
  launch_reverse(caller, columns, columns);
}

}  // namespace

void launch_rotation(const call_frame& frame, list<const range> columns, std::size_t middle,
                     std::size_t most_bytes) {
  const rotation whole{0, columns[0].size, middle};
  rotation last = whole;
  while (last.shorter() > 0 && scratch_to_slide(columns, last) > most_bytes) {
    last = last.remainder();
  }
  // No row moves until it has its memory.
  const loan scratch = last.shorter() > 0 ? frame.borrow(scratch_to_slide(columns, last)) : loan();

  for (rotation next = whole; next.size > last.size; next = next.remainder()) {
    launch_chains(frame.caller(), columns, next);
  }
  if (last.shorter() > 0) {
    launch_slide(frame.caller(), columns, last, scratch.data());
  }
}

void rotate(list<target> columns, std::ptrdiff_t shift) {
  write_targets("rotate_in_place", columns[0].where.stream, columns, columns[0].size, {},
                overlap::none, [&](const call_frame& frame, list<const range> written) {
                  const auto size = static_cast<std::ptrdiff_t>(columns[0].size);
                  const std::ptrdiff_t middle = shift % size + (shift % size < 0 ? size : 0);
                  if (middle == 0) {
                    return;
                  }
                  // A graph must get the same nodes for any size and distance.
                  if (bytes_of(written) < tuning::rotate_by_sliding_from_bytes.here() ||
                      is_capturing(frame.caller())) {
                    rotate_by_reversing(frame.caller(), written, middle);
                  } else {
                    launch_rotation(frame, written, middle, tuning::rotation_scratch_bytes);
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
