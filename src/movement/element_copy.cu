// Copies of fields, gathers and scatters. A side is scattered, so nothing is staged: a block copies
// part of a tile of rows straight across, and the caches join the accesses that share a sector. A
// part is one column, or some rows of a wide one, so that all blocks have about as much to do.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/tile/argument_capacity.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>

#include "movement/cpu_moves.hpp"
#include "movement/index_prefetch.hpp"
#include "movement/launchers.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct column_copy {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  int to_pitch = 0;  // Narrow, since it multiplies every index.
  int from_pitch = 0;
  unit_split split;
  std::uint16_t first_part = 0;
  std::uint16_t part_rows = 0;
};

template <indexed Side, class Index, int Capacity>
struct element_copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {};

  const Index* indices = nullptr;
  std::size_t size = 0;
  int tile_rows = 0;
  unsigned tile_count = 0;
  unsigned part_count = 0;
  column_copy columns[Capacity];
  std::uint8_t column_of_part[Capacity * tuning::gather_most_parts] = {};

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    with_own_part(block, [&](const unit_split& split, int rows, std::size_t /*later_rows*/, auto to,
                             auto from, auto is_wanted) {
      copy_scattered<memory_space::global, indexes_source(Side)>(block, split, rows, to, from,
                                                                 is_wanted);
    });
  }

  /// Calls `copy(split, rows, later_rows, to, from, is_wanted)`, where `to(i)` and `from(i)` are
  /// the places of the `i`-th element from the block's first.
  template <class Copy>
  LANEWISE_DEVICE_INLINE void with_own_part(const move_block& block, Copy copy) const {
    if (Capacity == 1) {
      with_rows(columns[0], std::size_t{block.index()} * columns[0].part_rows, copy);
      return;
    }
    // Taking every part of a tile reads the indices once. But scattered indices find more in the
    // L2 cache if the whole grid works on one column at a time.
    const bool by_column =
        Side != indexed::neither && size >= tuning::gather_many_rows && is_scattered(warp{});
    const unsigned by = by_column ? tile_count : part_count;
    const unsigned slow = block.index() / by;
    const unsigned fast = block.index() % by;
    const unsigned part = by_column ? slow : fast;
    const column_copy& column = columns[column_of_part[part]];
    if (Side != indexed::neither && !by_column && part == 0) {
      prefetch_indices(block, {indices, size, sizeof(Index) == 8},
                       std::size_t{slow + tuning::index_lead_blocks / part_count} * tile_rows,
                       tile_rows);
    }
    with_rows(column,
              std::size_t{by_column ? fast : slow} * tile_rows +
                  (part - column.first_part) * column.part_rows,
              copy);
  }

 private:
  /// Judges by a few pairs of neighbours, the same ones in every block.
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_scattered(warp team) const {
    const int far_apart = cuda::std::popcount(team.vote([&](int lane) {
      const std::size_t place = size / 4 * (lane / 8) + lane;
      return std::size_t{indices[place]} - indices[place + 1] + tuning::gather_near_rows >
             2 * tuning::gather_near_rows;
    }));
    return far_apart > warp_lanes / 2;
  }

  template <class Copy>
  LANEWISE_DEVICE_INLINE void with_rows(const column_copy& column, std::size_t first,
                                        Copy copy) const {
    if (first >= size) {
      return;
    }
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, column.part_rows));
    const auto elements = [&](auto* data, int pitch, bool is_indexed, std::size_t list_start) {
      const auto* const chosen = indices + (is_indexed ? list_start + first : 0);
      auto* const own = data + (is_indexed ? 0 : static_cast<std::ptrdiff_t>(first) * pitch);
      return [=](int i) {
        return is_indexed ? own + std::size_t{chosen[i]} * static_cast<unsigned>(pitch)
                          : own + std::ptrdiff_t{i} * pitch;
      };
    };
    copy(column.split, rows, size - first - rows,
         elements(column.to, column.to_pitch, indexes_target(Side), 0),
         elements(column.from, column.from_pitch, indexes_source(Side),
                  Side == indexed::both ? size : 0),
         [&](int i) { return Side != indexed::some_sources || indices[first + i] != no_row; });
  }
};

/// Indexed elements are asked for well before they move, so that their misses overlap even if they
/// are few. That goes on into the next block's rows, which are likely to be this thread's too.
template <indexed Side, class Index, int Capacity, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const element_copy_kernel<Side, Index, Capacity>& kernel,
                                     const Block& block) {
  kernel.with_own_part(block, [&](const unit_split& split, int rows, std::size_t later_rows,
                                  auto to, auto from, auto is_wanted) {
    const auto lead =
        static_cast<int>(lesser<std::size_t>(later_rows, tuning::cpu_indexed_lead_rows));
    with_element(split.element_bytes(), [=](auto element) {  // With copies, which no store changes.
      LANEWISE_UNROLL_ON_CPU
      for (int i = 0, end = rows; i < end; ++i) {
        Block::expect_ahead(indexes_source(Side) && !indexes_target(Side) ? to(i) : from(i),
                            tuning::cpu_lead_bytes);
        if (Side != indexed::neither && Side != indexed::some_sources) {
          Block::expect(indexes_target(Side) ? to(i + lead) : from(i + lead));
        }
        if (is_wanted(i)) {
          element.move(to(i), from(i));
        }
      }
    });
  });
}

/// The largest that is at most both limits, and at least 1.
int power_of_two_within(int limit, int most) {
  return static_cast<int>(cuda::std::bit_floor(static_cast<unsigned>(std::clamp(limit, 1, most))));
}

/// A power of two, so that parts divide it. Scattered accesses are fastest when a block's lie close
/// together.
int tile_rows_for(indexed side, const column_copy& column) {
  const int pitch = std::max(std::abs(column.to_pitch), std::abs(column.from_pitch));
  const int rows = indexes_source(side) ? tuning::gather_tile_rows
                                        : std::clamp(tuning::field_tile_bytes / pitch, pass_units,
                                                     tuning::field_tile_rows);
  return power_of_two_within(divisor::limit / column.split.units().value(), rows);
}

int part_count_for(indexed side, const column_copy& column, int tile_rows) {
  const int wanted = column.split.element_bytes() / tuning::gather_part_row_bytes;
  return indexes_source(side)
             ? power_of_two_within(wanted, std::min(tile_rows, tuning::gather_most_parts))
             : 1;
}

template <indexed Side, class Index, int Capacity>
void copy_columns(const call& caller, list<const range> targets, list<const range> sources,
                  std::size_t size, const void* indices) {
  for (std::size_t done = 0; done < targets.size(); done += Capacity) {
    const auto count = lesser<std::size_t>(targets.size() - done, Capacity);
    element_copy_kernel<Side, Index, Capacity> kernel;
    kernel.indices = static_cast<const Index*>(indices);
    kernel.size = size;
    kernel.tile_rows = INT_MAX;
    for (std::size_t i = 0; i < count; ++i) {
      const range& to = targets[done + i];
      const range& from = sources[done + i];
      const unit_split split(to.element_bytes,
                             alignment_bits(to.data, to.pitch, from.data, from.pitch));
      kernel.columns[i] = {to.data, from.data, static_cast<int>(to.pitch),
                           static_cast<int>(from.pitch), split};
      kernel.tile_rows = std::min(kernel.tile_rows, tile_rows_for(Side, kernel.columns[i]));
    }
    for (std::size_t i = 0; i < count; ++i) {
      column_copy& column = kernel.columns[i];
      const int parts = part_count_for(Side, column, kernel.tile_rows);
      column.first_part = static_cast<std::uint16_t>(kernel.part_count);
      column.part_rows = static_cast<std::uint16_t>(kernel.tile_rows / parts);
      std::fill_n(kernel.column_of_part + kernel.part_count, parts, i);
      kernel.part_count += parts;
    }
    const auto tile_count = cuda::ceil_div(size, kernel.tile_rows);
    kernel.tile_count = static_cast<unsigned>(tile_count);
    launch(caller, kernel, tile_count * kernel.part_count);
  }
}

template <indexed Side, int Capacity>
constexpr auto for_width(bool is_wide) {
  return is_wide ? copy_columns<Side, std::uint64_t, Capacity>
                 : copy_columns<Side, std::uint32_t, Capacity>;
}

}  // namespace

void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const indexing& rows) {
  // The usual cases, gathers and single fields, have kernels of less capacity too.
  constexpr int many = tuning::columns_per_launch;
  const bool is_single = targets.size() == 1;
  const bool is_wide = rows.indices.is_wide;
  auto* copy = for_width<indexed::target, many>(is_wide);
  if (rows.side == indexed::neither) {
    copy = is_single ? copy_columns<indexed::neither, std::uint32_t, 1>
                     : copy_columns<indexed::neither, std::uint32_t, many>;
  } else if (rows.side == indexed::both) {
    copy = for_width<indexed::both, many>(is_wide);
  } else if (rows.side == indexed::some_sources) {
    copy = copy_columns<indexed::some_sources, std::uint32_t, many>;
  } else if (rows.side == indexed::source && is_single) {
    copy = for_width<indexed::source, 1>(is_wide);
  } else if (rows.side == indexed::source) {
    with_argument_capacity<tuning::few_columns, many>(targets.size(), [&](auto capacity) {
      copy = for_width<indexed::source, decltype(capacity)::value>(is_wide);
    });
  }
  copy(caller, targets, sources, size, rows.indices.data);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
