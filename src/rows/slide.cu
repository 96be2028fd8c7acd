// Slides a run of rows along its own columns, for `erase` and `rotate_in_place`.
//
// To the kernel a column is plain bytes. A block stages a tile, and shifts it into place a word at
// a time on the way out, so both sides move in whole lines at any distance.
#include <cstring>
#include <cuda/cmath>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/store.hpp>

#include "movement/launchers.hpp"
#include "rows/slide.hpp"
#include "rows/tuning.hpp"
#include "tools/tile_relay.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct slide_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr std::size_t tile_bytes = tuning::relay_tile_bytes;
  struct shared_storage {
    staging_area<tile_bytes + word_bytes> area;
    unsigned ticket;
  };

  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  std::size_t bytes = 0;
  tile_relay relay;
  std::size_t lead_bytes = 0;  // How far ahead a block prefetches.

  /// Places are counted from the end that leads the way, starting at the target's line there.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t first_place() const {
    return to < from ? bytes_past(to, tuning::line_bytes)
                     : distance_to(to + bytes, tuning::line_bytes);
  }

  [[nodiscard]] std::size_t tile_count() const {
    return cuda::ceil_div(first_place() + bytes, tile_bytes);
  }

  /// Calls `load(source, size)` and, when the target is free, `store(target, size)`.
  template <class Load, class Store>
  LANEWISE_DEVICE_INLINE void move_own_tile(const move_block& block, unsigned& ticket, Load load,
                                            Store store) const {
    const unsigned own = relay.take_tile(block, ticket);
    const std::size_t begin = own == 0 ? first_place() : own * tile_bytes;
    const std::size_t end = lesser((own + 1) * tile_bytes, first_place() + bytes);
    const std::size_t offset = to < from ? begin - first_place() : first_place() + bytes - end;
    const auto size = static_cast<int>(end - begin);

    if (size >= 2 * word_bytes && end + lead_bytes <= bytes) {
      block.once([&] {
        move_block::prefetch_range(from + (to < from ? offset + lead_bytes : offset - lead_bytes),
                                   size);
      });
    }
    const std::byte* const held = load(from + offset, size);
    const std::size_t distance = to < from ? from - to : to - from;
    const auto under = [&](std::size_t place) { return place - lesser(place, distance); };
    relay.hand_over(block, own, under(begin) / tile_bytes, cuda::ceil_div(under(end), tile_bytes));
    store(to + offset, held, size);
  }

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    move_own_tile(
        block, shared.ticket,
        [&](const std::byte* source, int size) {
          const staged_range tile{shared.area.bytes, source, size};
          start_staging(block, tile);
          block.barrier();
          return tile.begin();
        },
        [&](std::byte* target, const std::byte* held, int size) {
          store_bytes(block, target, held, size);
        });
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const slide_kernel& kernel, const Block& block) {
  std::byte tile[slide_kernel::tile_bytes];
  unsigned ticket = 0;
  kernel.move_own_tile(
      block, ticket,
      [&](const std::byte* source, int size) {
        return static_cast<std::byte*>(memcpy(tile, source, size));
      },
      [](std::byte* target, const std::byte* held, int size) { memcpy(target, held, size); });
}

slide_kernel kernel_for(const slide& job, const range& column) {
  return {column.part(job.to, job.count).data,
          column.part(job.from, job.count).data,
          job.count * column.element_bytes,
          {}};
}

}  // namespace

std::size_t slide::scratch_bytes() const {
  std::size_t bytes = 0;
  for (const range& column : columns) {
    bytes += tile_relay::bytes_for(kernel_for(*this, column).tile_count());
  }
  return bytes;
}

void slide::launch(const call& caller, std::byte* scratch) const {
  if (runs_on_one_core()) {  // Nothing needs to be held.
    for (const range& column : columns) {
      const slide_kernel whole = kernel_for(*this, column);
      std::memmove(whole.to, whole.from, whole.bytes);
    }
    return;
  }

  auto* words = launch_zero<unsigned>(caller, scratch, scratch_bytes());
  const std::size_t row_bytes = bytes_of(columns) / columns[0].size;
  launch_for_columns<slide_kernel, column_order::side_by_side>(
      caller, columns.size(), [&](std::size_t i, auto add) {
        slide_kernel kernel = kernel_for(*this, columns[i]);
        kernel.relay = tile_relay(words, kernel.tile_count());
        kernel.lead_bytes = tuning::slide_lead_bytes * columns[i].element_bytes / row_bytes;
        add(kernel, kernel.tile_count());
      });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
