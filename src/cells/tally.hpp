// The kernel that brings values to their cells. A lane loads a few neighbouring pairs of a value
// and an index, in whole words where it can, and joins the amounts of those that name one cell. So
// do neighbouring lanes (`update_together`). Cells that get many values go by way of shared memory
// (tally_cells.hpp).
//
// A `Tally` has:
//
//   using value;
//   using amount;                           as `integer_sums`
//   using cell;                             with an atomic `take_in(amount)`
//   static constexpr bool starts_at_end;    of the pairs
//   known prepare(cell*, std::size_t index) loads what the next needs, for all of a lane's at once
//   amount amount_for(cell*, value, known)
//   void hand_in(cell*, amount)             `take_in`, for what a whole block has added up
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
#include "cells/tally_cells.hpp"
#include "cells/tuning.hpp"
#include "cells/value_pairs.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Tally, bool KeepsAllCells>
struct tally_kernel {
  using amount = typename Tally::amount;
  using cell = typename Tally::cell;
  using shared_storage =
      std::conditional_t<KeepsAllCells, all_cells<amount>, sampled_cells<amount>>;

  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int items = tuning::pairs_per_lane;
  static constexpr int tile_size = lanes * items;
  using has_block_per_thread = std::true_type;

  value_pairs pairs;
  cell* cells;
  std::size_t cell_count;
  Tally how;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    if constexpr (KeepsAllCells) {
      add_many_tiles(team, shared);
    } else {
      add_one_tile(team, shared);
    }
  }

 private:
  /// A lane's part of a tile.
  struct held_pairs {
    std::size_t indices[items];
    typename Tally::value values[items];
    int count;
  };

  LANEWISE_DEVICE_INLINE void add_many_tiles(const block<lanes>& team,
                                             shared_storage& shared) const {
    team.for_each(cell_count, [&](int i) { shared.sums[i] = {}; });
    team.barrier();
    for (std::size_t first = std::size_t{team.index()} * tile_size; first < pairs.indices.size;
         first += std::size_t{team.count()} * tile_size) {
      team.each_lane(lanes_for(first),
                     [&](int lane) { add_pairs(load_pairs(first, lane), shared); });
    }
    team.barrier();
    team.for_each(cell_count, [&](int i) { how.hand_in(cells + i, shared.sums[i]); });
  }

  LANEWISE_DEVICE_INLINE void add_one_tile(const block<lanes>& team, shared_storage& shared) const {
    const std::size_t tile = Tally::starts_at_end ? team.count() - 1 - team.index() : team.index();
    const std::size_t first = tile * tile_size;
    const unsigned hot_count = pairs.hot_cell_count();  // It arrives while the pairs do.
    per_lane<held_pairs, lanes> own;
    team.each_lane(lanes_for(first), [&](int lane) { own[lane] = load_pairs(first, lane); });
    if (hot_count == 0 || tile == 0) {
      team.each_lane(lanes_for(first), [&](int lane) { add_pairs(own[lane], no_cells<amount>{}); });
      return;
    }

    static_assert(shared_storage::capacity == lanes);
    team.each_lane(lanes, [&](int lane) { shared.clear(lane); });
    team.barrier();
    team.each_lane(lanes, [&](int lane) {  // Sorted indices need no help, and seldom meet these.
      shared.admit(pairs.cell_for(pairs.indices[first - tile_size + lane]));
    });
    team.barrier();
    team.each_lane(lanes_for(first), [&](int lane) { add_pairs(own[lane], shared); });
    team.barrier();
    team.each_lane(lanes, [&](int slot) {
      if (!shared.sums[slot].is_zero()) {
        how.hand_in(cells + shared.indices[slot], shared.sums[slot]);
      }
    });
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE int lanes_for(std::size_t first) const {
    const auto size = static_cast<int>(lesser<std::size_t>(pairs.indices.size - first, tile_size));
    return quotient<items>(size + items - 1);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE held_pairs load_pairs(std::size_t first, int lane) const {
    const std::size_t row = first + lane * items;
    held_pairs own;
    own.count = static_cast<int>(lesser<std::size_t>(pairs.indices.size - row, items));
    const auto* const index_bytes = static_cast<const std::byte*>(pairs.indices.data);
    pairs.indices.is_wide
        ? load_items<std::uint64_t>(own.indices, {index_bytes, 8}, row, own.count)
        : load_items<std::uint32_t>(own.indices, {index_bytes, 4}, row, own.count);
    load_items<typename Tally::value>(own.values, pairs.values, row, own.count);
    if (!KeepsAllCells && pairs.is_sparse()) {
      LANEWISE_UNROLL
      for (std::size_t& index : own.indices) {
        index = pairs.cell_for(index);
      }
    }
    return own;
  }

  template <class KeptCells>
  LANEWISE_DEVICE_INLINE void add_pairs(const held_pairs& own, KeptCells&& shared) const {
    const auto& [indices, values, count] = own;
    decltype(how.prepare(cells, 0)) known[items];
    LANEWISE_UNROLL
    for (int i = 0; i < items; ++i) {
      known[i] = how.prepare(cells + indices[i], indices[i]);
    }

    amount run = how.amount_for(cells + indices[0], values[0], known[0]);
    LANEWISE_UNROLL
    for (int i = 1; i < items; ++i) {
      if (i < count) {
        const amount next = how.amount_for(cells + indices[i], values[i], known[i]);
        if (const std::size_t index = indices[i - 1]; index != indices[i]) {
          shared.holds(index) ? shared[index]->take_in(run) : update_alone(cells + index, run);
          run = {};
        }
        run = run.with(next);
      }
    }
    const std::size_t last = indices[items - 1];
    shared.holds(last) ? update_together(shared[last], run) : update_together(cells + last, run);
  }

  /// If there are fewer than `items`, the last is repeated.
  template <class T, class Held>
  static LANEWISE_DEVICE_INLINE void load_items(Held (&held)[items],
                                                strided<const std::byte> column, std::size_t first,
                                                int count) {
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

template <class Tally, bool KeepsAllCells, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const tally_kernel<Tally, KeepsAllCells>& kernel,
                                     const Block& block) {
  cpu_tally<Tally, Block>{kernel.how, kernel.pairs, block}.add_to(kernel.cells, kernel.cell_count);
}

/// Adds one pair or more to `cell_count` cells.
template <class Tally>
void launch_tally(const call& caller, const value_pairs& pairs, void* cells, std::size_t cell_count,
                  const Tally& how) {
  using few = tally_kernel<Tally, true>;
  auto* const first = static_cast<typename Tally::cell*>(cells);
  const std::size_t tile_count = cuda::ceil_div(pairs.indices.size, few::tile_size);
  if (cell_count <= few::shared_storage::capacity &&
      pairs.indices.size / tuning::private_values_per_cell >= cell_count) {
    launch(caller, few{pairs, first, cell_count, how},
           std::min({tile_count, tuning::private_blocks, pairs.indices.size / cell_count / 2}));
  } else {
    launch(caller, tally_kernel<Tally, false>{pairs, first, cell_count, how}, tile_count);
  }
}

/// The frame of an operation that adds values to cells. It calls `launch(caller)` if there are any.
template <class Launch>
void add_values(const char* operation, target cells, const range& values, const positions& indices,
                Launch launch) {
  const std::array<range, 2> inputs{values, indices};
  require_equal_sizes(operation, inputs);
  require_indices(operation, {&cells, 1}, inputs, indices, cells.size);
  write_targets(operation, cells.where.stream, {&cells, 1}, cells.size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  if (values.size > 0) {
                    launch(frame);
                  }
                });
}

/// The part of a `Tally` that needs to know nothing of a cell.
template <class Value, class Amount, class Cell = Amount>
struct plain_tally {
  using value = Value;
  using amount = Amount;
  using cell = Cell;
  static constexpr bool starts_at_end = false;

  static LANEWISE_DEVICE_INLINE int prepare(const Cell* /*own*/, std::size_t /*index*/) {
    return 0;
  }
  static LANEWISE_DEVICE_INLINE void hand_in(Cell* own, const Amount& sum) { own->take_in(sum); }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
