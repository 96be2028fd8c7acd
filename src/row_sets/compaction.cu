// A block takes one tile of one column. Neighbouring lanes load neighbouring rows, but only the
// members, each straight to its ordinal in shared memory. From there they leave in whole lines.
#include <algorithm>
#include <cuda/cmath>
#include <lanewise/detail/backend/cpu_prefetch.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>
#include <lanewise/detail/tile/store.hpp>

#include "movement/cpu_moves.hpp"
#include "movement/launchers.hpp"
#include "movement/tuning.hpp"
#include "row_sets/compaction.hpp"
#include "row_sets/row_window.hpp"
#include "row_sets/tuning.hpp"
#include "tools/tile_relay.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct compact_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int tile_bytes = tuning::relay_tile_bytes;
  static constexpr int listed_tile_bytes = tile_bytes / 3 * 2;  // The list takes the rest.
  static constexpr int listed_tile_rows = (tile_bytes - listed_tile_bytes) / 2;
  static constexpr int most_rows = tuning::selection_tile_rows;
  struct shared_storage {
    staging_area<tile_bytes> area;
    row_window::storage<most_rows> window;
    unsigned ticket;
  };

  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  std::size_t size = 0;
  int pitch = 0;  // More than the element only for a piece of a large one, which is a tile alone.
  unit_split element;
  int tile_rows = 0;
  row_set set;
  tile_relay relay;

  [[nodiscard]] std::size_t tile_count() const { return cuda::ceil_div(size, tile_rows); }

  struct own_tile {
    unsigned index;
    std::size_t first;
    int rows;
    std::size_t first_ordinal;
    int members;
  };

  [[nodiscard]] LANEWISE_DEVICE_INLINE own_tile take_tile(const move_block& block,
                                                          unsigned& ticket) const {
    const unsigned index = relay.take_tile(block, ticket);
    const std::size_t first = std::size_t{index} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const std::size_t first_ordinal = set.ordinal(first);
    return {index, first, rows, first_ordinal,
            static_cast<int>(set.ordinal(first + rows) - first_ordinal)};
  }

  /// No other tile's target lies over such a tile either.
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool stays(const own_tile& own) const {
    return to == from && own.first_ordinal == own.first && own.members == own.rows;
  }

  LANEWISE_DEVICE_INLINE void hand_over(const move_block& block, const own_tile& own) const {
    if (to != from) {
      return;
    }
    const auto under = static_cast<unsigned>(own.first_ordinal / tile_rows);
    const bool spills = own.first_ordinal + own.members > std::size_t{under + 1} * tile_rows;
    relay.hand_over(block, own.index, under, own.members == 0 ? under : under + (spills ? 2 : 1));
  }

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const own_tile own = take_tile(block, shared.ticket);
    const row_window window(block, shared.window, set, own.first, own.rows, own.first_ordinal);
    if (stays(own)) {
      return;
    }
    block.barrier();

    if (!goes_by_list(element)) {
      move_members(block, shared, own, window);
    } else if (element.unit_bytes() == 1) {
      move_by_list<std::uint8_t>(block, shared, own, window);
    } else {
      move_by_list<std::uint16_t>(block, shared, own, window);
    }
  }

  /// Finding the ordinal for each of many narrow units would take over twice as long.
  static LANEWISE_HOST_DEVICE bool goes_by_list(const unit_split& split) {
    return split.unit_bytes() < 4 && split.units().value() > 2;
  }

 private:
  LANEWISE_DEVICE_INLINE void move_members(const move_block& block, shared_storage& shared,
                                           const own_tile& own, const row_window& window) const {
    const int bytes = element.element_bytes();
    const std::byte* const source = from + own.first * pitch;
    const staged_range image{shared.area.bytes, to + own.first_ordinal * pitch,
                             own.members * bytes};
    copy_scattered<memory_space::shared, true>(
        block, element, own.rows,
        [&](int row) { return image.begin() + window.ordinal(row) * bytes; },
        [&](int row) { return source + static_cast<unsigned>(row * bytes); },
        [&](int row) { return window.holds(row); });
    block.barrier();

    hand_over(block, own);
    unstage(block, image);
  }

  /// Stages all the rows, and picks the members out on the way back.
  template <class Unit>
  LANEWISE_DEVICE_INLINE void move_by_list(const move_block& block, shared_storage& shared,
                                           const own_tile& own, const row_window& window) const {
    const typed_split<Unit, many_units> split(element.units());
    const staged_range rows{shared.area.bytes, from + own.first * pitch, own.rows * split.bytes()};
    auto* const members = reinterpret_cast<std::uint16_t*>(shared.area.bytes + listed_tile_bytes +
                                                           tuning::line_bytes);
    start_staging(block, rows);
    block.for_each(own.rows, [&](int row) {
      if (window.holds(row)) {
        members[window.ordinal(row)] = static_cast<std::uint16_t>(row);
      }
    });
    block.barrier();

    hand_over(block, own);
    store_elements(block, to + own.first_ordinal * pitch, split, own.members, [&](int i) {
      return rows.begin() + members[lesser(i, own.members - 1)] * split.bytes();
    });
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const compact_kernel& kernel, const Block& block) {
  unsigned ticket = 0;
  const auto own = kernel.take_tile(block, ticket);
  if (kernel.stays(own)) {
    return;
  }
  std::byte image[compact_kernel::tile_bytes];
  std::byte* next = image;
  std::byte* const target = kernel.to + own.first_ordinal * kernel.pitch;
  with_element(kernel.element.element_bytes(), [&](auto element) {
    const auto copy = [&](std::size_t row) {
      element.move(next, kernel.from + row * kernel.pitch);
    };
    if (element.bytes > word_bytes || own.members < own.rows / tuning::cpu_sparse_share) {
      kernel.set.for_each(own.first, own.first + own.rows, [&](std::size_t row) {
        copy(row);
        next += element.bytes;
      });
    } else {  // Copies every row, and keeps the members, so that no branch depends on the flags.
      kernel.set.for_each_mask(own.first, own.first + own.rows,
                               [&](std::size_t first, int rows, std::uint64_t members) {
                                 expect_lines<Block>(kernel.from + first * kernel.pitch,
                                                     rows * element.bytes, tuning::cpu_lead_bytes);
                                 expect_lines<Block>(target, rows * element.bytes, next - image);
                                 for (int i = 0; i < rows; ++i, members >>= 1) {
                                   copy(first + i);
                                   next += (members & 1) * element.bytes;
                                 }
                               });
    }
  });
  kernel.hand_over(block, own);
  if (own.members > 0) {
    memcpy(target, image, next - image);
  }
}

/// Calls `use(kernel)` for a column, or for each piece of its elements if those exceed a tile.
template <class Use>
void for_each_kernel_of(const range& target, const range& source, Use use) {
  const auto pitch = static_cast<int>(source.element_bytes);
  const alignment_bits edges(target.data, source.data, source.element_bytes);
  const bool is_listed = compact_kernel::goes_by_list({source.element_bytes, edges});
  const int tile_bytes = is_listed ? compact_kernel::listed_tile_bytes : compact_kernel::tile_bytes;
  int tile_rows =
      std::clamp(tile_bytes / pitch, 1,
                 is_listed ? compact_kernel::listed_tile_rows : compact_kernel::most_rows);
  tile_rows -= tile_rows > row_set::mask_rows ? tile_rows % row_set::mask_rows : 0;
  for (std::size_t done = 0; done < source.element_bytes; done += tile_bytes) {
    const unit_split piece(lesser<std::size_t>(source.element_bytes - done, tile_bytes), edges);
    use(compact_kernel{
        target.data + done, source.data + done, source.size, pitch, piece, tile_rows, {}, {}});
  }
}

}  // namespace

std::size_t compaction::scratch_bytes() const {
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for_each_kernel_of(targets[i], sources[i], [&](const compact_kernel& kernel) {
      bytes += kernel.to == kernel.from ? tile_relay::bytes_for(kernel.tile_count()) : 0;
    });
  }
  return bytes;
}

void compaction::launch(const call& caller, const row_set& rows, std::byte* scratch) const {
  const std::size_t bytes = scratch_bytes();
  unsigned* words = bytes > 0 ? launch_zero<unsigned>(caller, scratch, bytes) : nullptr;
  // Side by side, a tile's target was mostly read some time ago. That gains 10% on removing 2% of a
  // table.
  launch_for_columns<compact_kernel, column_order::side_by_side>(
      caller, targets.size(), [&](std::size_t i, auto add) {
        for_each_kernel_of(targets[i], sources[i], [&](compact_kernel kernel) {
          kernel.set = rows;
          if (kernel.to == kernel.from) {
            kernel.relay = tile_relay(words, kernel.tile_count());
          }
          add(kernel, kernel.tile_count());
        });
      });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
