// The kernel that brings values to their cells. A lane loads a few neighbouring pairs of a value
// and an index, in whole words where it can, and joins the amounts of those that name one cell. So
// do neighbouring lanes (`update_together`). Few cells would hold up the L2 cache, so a block then
// keeps its own in shared memory.
//
// A `Tally` has:
//
//   using value;
//   using cell;                             zero at first, with `with` and an atomic `take_in`
//   static constexpr bool starts_at_end;    of the pairs
//   known prepare(cell*, std::size_t index) loads what the next needs, for all of a lane's at once
//   cell amount_for(cell*, value, known)
//   void hand_in(cell*, const cell& own)    adds what a block has gathered
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/backend/update_together.hpp>
#include <lanewise/detail/tile/tuning.hpp>
#include <type_traits>

#include "cells/cpu_tally.hpp"
#include "cells/tuning.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Values at any pitch, and as many indices.
struct value_pairs {
  strided<const std::byte> values;
  position_list indices;

  static value_pairs of(const range& values, const range& indices) {
    return {values.elements(), position_list::of(indices)};
  }
};

template <class Tally, bool KeepsOwnCells>
struct tally_kernel {
  using cell = typename Tally::cell;
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int items = tuning::pairs_per_lane;
  static constexpr int tile_size = lanes * items;
  static constexpr std::size_t most_own_cells = tuning::private_cell_bytes / sizeof(cell);
  using has_block_per_thread = std::true_type;

  struct own_cells {
    cell cells[most_own_cells];
  };
  struct none {};
  using shared_storage = std::conditional_t<KeepsOwnCells, own_cells, none>;

  value_pairs pairs;
  cell* cells;
  std::size_t cell_count;
  Tally how;

  LANEWISE_DEVICE void operator()(block<lanes> team, shared_storage& shared) const {
    if constexpr (KeepsOwnCells) {
      team.for_each(cell_count, [&](int i) { shared.cells[i] = {}; });
      team.barrier();
      for (std::size_t tile = team.index(); tile * tile_size < pairs.indices.size;
           tile += team.count()) {
        add_tile(team, tile * tile_size, shared.cells);
      }
      team.barrier();
      team.for_each(cell_count, [&](int i) { how.hand_in(cells + i, shared.cells[i]); });
    } else {
      const std::size_t tile =
          Tally::starts_at_end ? team.count() - 1 - team.index() : team.index();
      add_tile(team, tile * tile_size, cells);
    }
  }

 private:
  LANEWISE_DEVICE void add_tile(const block<lanes>& team, std::size_t first, cell* into) const {
    const auto size = static_cast<int>(lesser<std::size_t>(pairs.indices.size - first, tile_size));
    team.each_lane(quotient<items>(size + items - 1), [&](int lane) {
      const std::size_t own = first + lane * items;
      const int count = size - lane * items;
      std::size_t indices[items];
      typename Tally::value values[items];
      const auto* const index_bytes = static_cast<const std::byte*>(pairs.indices.data);
      pairs.indices.is_wide ? load_items<std::uint64_t>(indices, {index_bytes, 8}, own, count)
                            : load_items<std::uint32_t>(indices, {index_bytes, 4}, own, count);
      load_items<typename Tally::value>(values, pairs.values, own, count);

      decltype(how.prepare(cells, 0)) known[items];
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        known[i] = how.prepare(cells + indices[i], indices[i]);
      }
      cell run = how.amount_for(into + indices[0], values[0], known[0]);
      LANEWISE_UNROLL
      for (int i = 1; i < items; ++i) {
        if (i < count) {
          const cell amount = how.amount_for(into + indices[i], values[i], known[i]);
          if (indices[i] != indices[i - 1]) {
            update_alone(into + indices[i - 1], run);
            run = {};
          }
          run = run.with(amount);
        }
      }
      update_together(into + indices[items - 1], run);
    });
  }

  /// If there are fewer than `items`, the last is repeated.
  template <class T, class Held>
  static LANEWISE_DEVICE void load_items(Held (&held)[items], strided<const std::byte> column,
                                         std::size_t first, int count) {
    struct alignas(lesser<std::size_t>(items * sizeof(T), word_bytes)) group {
      T members[items];
    };
    if (count >= items && column.pitch == sizeof(T) &&
        bytes_past(column.first, alignof(group)) == 0) {
      const auto whole = block<lanes>::load<group>(column.first + first * sizeof(T));
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        held[i] = whole.members[i];
      }
    } else {
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        held[i] = block<lanes>::load<T>(column[first + lesser(i, count - 1)]);
      }
    }
  }
};

template <class Tally, bool KeepsOwnCells, class Block>
LANEWISE_DEVICE void cpu_loop(const tally_kernel<Tally, KeepsOwnCells>& kernel,
                              const Block& block) {
  const cpu_tally<Tally, Block> own{kernel.how, kernel.pairs.values, kernel.pairs.indices, block};
  own.add_to(kernel.cells, kernel.cell_count);
}

/// Adds one pair or more to `cell_count` cells.
template <class Tally>
void launch_tally(const call& caller, const value_pairs& pairs, void* cells, std::size_t cell_count,
                  const Tally& how) {
  using few = tally_kernel<Tally, true>;
  auto* const first = static_cast<typename Tally::cell*>(cells);
  const std::size_t tile_count = cuda::ceil_div(pairs.indices.size, few::tile_size);
  if (cell_count <= few::most_own_cells &&
      pairs.indices.size / tuning::private_values_per_cell >= cell_count) {
    launch(caller, few{pairs, first, cell_count, how},
           std::min({tile_count, tuning::private_blocks, pairs.indices.size / cell_count / 2}));
  } else {
    launch(caller, tally_kernel<Tally, false>{pairs, first, cell_count, how}, tile_count);
  }
}

/// The frame of an operation that adds values to cells. It calls `launch(caller)` if there are any.
template <class Launch>
void add_pairs(const char* operation, target cells, const range& values, const positions& indices,
               Launch launch) {
  const std::array<range, 2> inputs{values, indices};
  require_equal_sizes(operation, inputs);
  require_indices(operation, {&cells, 1}, inputs, indices, cells.size);
  write_targets(operation, cells.where.stream, {&cells, 1}, cells.size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  if (values.size > 0) {
                    launch(frame.caller());
                  }
                });
}

/// The part of a `Tally` that needs to know nothing of a cell, and hands it in as it is.
struct plain_tally {
  static constexpr bool starts_at_end = false;

  static LANEWISE_DEVICE int prepare(const void* /*cell*/, std::size_t /*index*/) { return 0; }

  template <class Cell>
  static LANEWISE_DEVICE void hand_in(Cell* cell, const Cell& own) {
    cell->take_in(own);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
