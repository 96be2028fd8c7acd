// Lists the runs, sorts that list, scans the runs' lengths, and writes out the rows of each. The
// sort of the runs is stable, and so then is that of the rows.
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <type_traits>
#include <utility>

#include "row_sets/counted_selection.hpp"
#include "sorting/bin_search.hpp"
#include "sorting/sorted_runs.hpp"
#include "sorting/tuning.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"
#include "tools/scan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// What the two kernels that go through the keys share. A warp reads one stretch, 32 neighbours at
/// a time. Each stretch starts a run, so that none is too long for one warp to write out.
struct key_stretches {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int turns = tuning::longest_run_rows / warp_lanes;
  static constexpr int tile_rows = lanes * turns;
  static_assert(row_set::group_rows % tile_rows == 0, "a set has room for whole tiles");
  struct shared_storage {};

  position_list keys;

  [[nodiscard]] std::size_t tile_count() const { return cuda::ceil_div(keys.size, tile_rows); }

  /// Calls `visit(warp, first, own_keys, size)` for each stretch.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_stretch(const move_block& block, Visit visit) const {
    block.for_each_warp(lanes / warp_lanes, [&](int index, warp own) {
      const std::size_t first =
          std::size_t{block.index()} * tile_rows + index * tuning::longest_run_rows;
      if (first < keys.size) {
        const auto size =
            static_cast<int>(lesser<std::size_t>(keys.size - first, tuning::longest_run_rows));
        keys.visit([&](const auto* all) { visit(own, first, all + first, size); });
      }
    });
  }
};

/// Sets a bit for each row that starts a run.
struct run_start_kernel : key_stretches {
  std::uint32_t* bits;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    for_each_stretch(block, [&](warp own, std::size_t first, const auto* own_keys, int size) {
      per_lane<unsigned, warp_lanes> starts;  // A bit for each turn.
      own.each_lane([&](int lane) {
        starts[lane] = lane == 0 ? 1 : 0;
        LANEWISE_UNROLL
        for (int i = 0; i < turns; ++i) {
          const int row = i * warp_lanes + lane;
          const bool has_neighbour = row > 0 && row < size;
          const auto key = has_neighbour ? own_keys[row] : 0;
          starts[lane] |= key != (has_neighbour ? own_keys[row - 1] : 0) ? 1U << i : 0;
        }
      });
      LANEWISE_UNROLL
      for (int i = 0; i < turns; ++i) {
        const std::uint32_t votes =
            own.vote([&](int lane) { return (starts[lane] >> i & 1) != 0; });
        own.once([&] { bits[first / warp_lanes + i] = votes; });
      }
    });
  }
};

/// Writes the first row and the key of each run.
struct run_list_kernel : key_stretches {
  row_set starts;
  position_writer write_start;
  void* run_keys;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    for_each_stretch(block, [&](warp own, std::size_t first, const auto* own_keys, int size) {
      own.each_lane([&](int lane) { list(first, own_keys, size, lane); });
    });
  }

 private:
  template <class Key>
  LANEWISE_DEVICE_INLINE void list(std::size_t first, const Key* own_keys, int size,
                                   int lane) const {
    Key held[turns];
    std::uint32_t bits[turns];
    LANEWISE_UNROLL
    for (int i = 0; i < turns; ++i) {
      held[i] = i * warp_lanes + lane < size ? own_keys[i * warp_lanes + lane] : 0;
      bits[i] = move_block::load<std::uint32_t>(reinterpret_cast<const std::byte*>(starts.masks) +
                                                first / 8 + i * sizeof bits[i]);
    }
    const std::size_t first_run = starts.ordinal_of_mask(first / row_set::mask_rows);
    Key* const own_run_keys = static_cast<Key*>(run_keys) + first_run;
    write_start.visit([&](auto* all_starts) {
      using row = std::remove_pointer_t<decltype(all_starts)>;
      unsigned earlier = 0;
      LANEWISE_UNROLL
      for (int i = 0; i < turns; ++i) {
        const unsigned run = earlier + cuda::std::popcount(bits[i] & ((1U << lane) - 1));
        if ((bits[i] >> lane & 1) != 0) {
          (all_starts + first_run)[run] = static_cast<row>(first) + i * warp_lanes + lane;
          own_run_keys[run] = held[i];
        }
        earlier += cuda::std::popcount(bits[i]);
      }
    });
  }
};

/// Reads the length of each run, in the sorted order.
struct run_lengths {
  position_list starts;
  position_list order;
  std::size_t row_count;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t i) const {
    const std::size_t run = order[i];
    return (run + 1 < starts.size ? starts[run + 1] : row_count) - starts[run];
  }
};

/// A warp writes out 32 runs, whose rows lie side by side in the order. Neighbouring lanes take
/// neighbouring places, and learn their run by counting the starts up to there.
struct run_rows_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct warp_runs {
    std::uint32_t start_bits[tuning::longest_run_rows];  // One for each place.
    std::uint64_t shifts[warp_lanes];                    // From a place to its row.
  };
  struct shared_storage {
    warp_runs of_warps[lanes / warp_lanes];
  };

  chosen_entries starts;
  position_list places;
  position_writer write;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t run_count = starts.chosen.size;
    block.for_each_warp(lanes / warp_lanes, [&](int index, warp own) {
      warp_runs& runs = shared.of_warps[index];
      const std::size_t first = std::size_t{block.index()} * lanes + index * warp_lanes;
      const auto place_of = [&](int run) { return places[lesser(first + run, run_count)]; };
      const std::size_t base = place_of(0);
      const auto size = static_cast<int>(place_of(warp_lanes) - base);
      per_lane<unsigned, warp_lanes> own_places;
      own.each_lane([&](int lane) {
        own_places[lane] = static_cast<unsigned>(place_of(lane) - base);
        runs.shifts[lane] = starts[lesser(first + lane, run_count - 1)] - own_places[lane];
      });
      own.for_each(cuda::ceil_div(size, warp_lanes), [&](int i) { runs.start_bits[i] = 0; });
      warp::barrier();
      own.each_lane([&](int lane) {
        if (first + lane < run_count) {
          atomic_or(&runs.start_bits[own_places[lane] / warp_lanes],
                    1U << own_places[lane] % warp_lanes);
        }
      });
      warp::barrier();
      own.each_lane([&](int lane) {
        write.visit([&](auto* order) { write_rows(runs, order + base, size, lane); });
      });
    });
  }

 private:
  template <class Row>
  static LANEWISE_DEVICE_INLINE void write_rows(const warp_runs& runs, Row* order, int size,
                                                int lane) {
    const std::uint32_t* bits = runs.start_bits;
    int last_run = -1;  // Of the places before these 32.
    for (int place = lane; place < size; place += warp_lanes, ++bits) {
      const int run = last_run + cuda::std::popcount(*bits << (warp_lanes - 1 - lane));
      order[place] = static_cast<Row>(runs.shifts[run]) + place;
      last_run += cuda::std::popcount(*bits);
    }
  }
};

struct run_list {
  loan starts;
  loan keys;
};

/// Nothing, if the runs are too many.
std::optional<run_list> list_runs(const call_frame& frame, const position_list& keys) {
  const key_stretches stretches{keys};
  const auto mark = [&](const call& caller, list<const range> /*rows*/, std::byte* bits) {
    launch(caller, run_start_kernel{stretches, reinterpret_cast<std::uint32_t*>(bits)},
           stretches.tile_count());
  };
  const marker function(mark);
  const range rows{nullptr, keys.size, 0, {}};
  counted_selection counted(frame, {{&rows, 1}, &function});
  const std::size_t count = counted.read_totals().chosen;
  if (count * tuning::least_mean_run_rows > keys.size) {
    return std::nullopt;
  }

  run_list runs{frame.borrow({count, position_bytes_for(keys.size)}),
                frame.borrow({count, keys.is_wide ? 8U : 4U})};
  launch(frame.caller(),
         run_list_kernel{stretches, counted.rows(), position_writer::of(runs.starts.elements()),
                         runs.keys.data()},
         stretches.tile_count());
  return runs;
}

loan place_runs(const call_frame& frame, const run_lengths& runs) {
  const loan lengths = frame.borrow({runs.starts.size, sizeof(std::uint32_t)});
  launch_map(frame.caller(), runs.starts.size, runs, position_writer::of(lengths.elements()));
  loan places = frame.borrow({runs.starts.size + 1, position_bytes_for(runs.row_count)});
  count_scan(frame, lengths.elements(), scalar_type_of<std::uint32_t>())
      .launch_offsets(places.elements());
  return places;
}

}  // namespace

std::optional<sorted_runs> sort_by_runs(const call_frame& frame, const radix_keys& keys,
                                        const sort_targets& targets) {
  const std::size_t size = keys.values.size;
  std::optional<run_list> listed = list_runs(frame, keys.values);
  if (!listed) {
    return std::nullopt;
  }
  const position_list starts = position_list::of(listed->starts.elements());
  const position_list run_keys = position_list::of(listed->keys.elements());
  sorted_runs result{sort_pairs(frame, {run_keys, keys.bits, keys.check, std::move(listed->keys),
                                        keys.flips, keys.finds_bits}),
                     {},
                     {}};
  result.places = place_runs(frame, {starts, result.runs.order, size});
  const position_list places = position_list::of(result.places.elements());

  if (targets.order == nullptr) {
    result.order = frame.borrow({size, position_bytes_for(size)});
  }
  const range& order = targets.order != nullptr ? *targets.order : result.order.elements();
  launch(frame.caller(),
         run_rows_kernel{{starts, result.runs.order}, places, position_writer::of(order)},
         cuda::ceil_div(starts.size, run_rows_kernel::lanes));
  if (targets.offsets != nullptr) {
    launch_bin_search(frame.caller(), result.runs.keys, *targets.offsets, places);
  }
  return result;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
