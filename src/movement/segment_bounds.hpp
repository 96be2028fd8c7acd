// Where segments begin and end: at listed offsets, or as row_bounds.hpp says.
//
// Both kinds are a rising list of bounds. A place has passed those that lie at or before it, and
// their number tells its segment. For a run of whole segments, `find_mirrors` prepares a table
// while the run is being staged, and `write_run` then writes each element from the place of its
// mirror.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "movement/index_prefetch.hpp"
#include "movement/launchers.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Some whole segments that a block reverses.
struct segment_run {
  staged_range range;
  std::size_t first;
  int size;
  std::size_t least_passed;  // Each of its places has passed between these many bounds.
  std::size_t most_passed;

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::byte* destination() const {
    return const_cast<std::byte*>(range.source);
  }
};

/// How many bounds `place` has passed. That is from `least` to `most`, and likely to be `least`.
template <class Bounds>
LANEWISE_DEVICE_INLINE std::size_t passed_among(const Bounds& bounds, std::size_t place,
                                                std::size_t least, std::size_t most) {
  for (std::size_t probe = least; least < most; probe = least + (most - least) / 2) {
    if (bounds[probe] <= place) {
      least = probe + 1;
    } else {
      most = probe;
    }
  }
  return least;
}

struct offset_list {
  /// As for rows, but no larger than the usual tile, since each block also holds a table.
  static constexpr int byte_tile_bytes = tuning::segment_tile_bytes;

  /// The most elements in a run of whole segments.
  static constexpr int max_run_size = byte_tile_bytes + tuning::short_segment_bytes;

  position_list offsets;

  [[nodiscard]] static int fit_tile(int tile_size) { return tile_size; }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const { return offsets.size; }
  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t i) const { return offsets[i]; }

  LANEWISE_DEVICE_INLINE void prefetch(warp team, std::size_t first, int count) const {
    prefetch_indices(team, offsets, first, count);
  }

  /// The lanes probe 32 offsets at once, so a million take four trips to memory.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t passed_by(warp team, std::size_t place) const {
    std::size_t least = 0;
    for (std::size_t most = size(); least < most;) {
      const auto step = cuda::ceil_div(most - least, warp_lanes);
      least += step * cuda::std::popcount(team.vote([&](int lane) {
                 const std::size_t probe = least + (lane + 1) * step - 1;
                 return probe < most && offsets[probe] <= place;
               }));
      most = lesser(most, least + step - 1);
    }
    return least;
  }
};

/// Finds each element's segment in a bitmap.
struct offset_bounds : offset_list {
  static constexpr int group_size = 32;

  /// What 32 neighbouring elements need to know of their segments.
  struct alignas(8) group {
    std::uint32_t starts;  // A bit for each, but the first, that begins a segment.
    std::uint16_t begin;   // Of the first one's segment.
    std::uint16_t end;     // Of the last one's.
  };
  using mirror_table = group[max_run_size / group_size + 1];

  LANEWISE_DEVICE_INLINE void find_mirrors(const move_block& block, mirror_table& table,
                                           const segment_run& run) const {
    block.for_each(quotient<group_size>(run.size + group_size - 1), [&](int index) {
      const int start = index * group_size;
      std::size_t next = passed_among(*this, run.first + start, run.least_passed, run.most_passed);
      const auto in_run = [&](std::size_t i) { return static_cast<int>(offsets[i] - run.first); };
      const int begin = in_run(next - 1);
      std::uint32_t starts = 0;
      int end = in_run(next);
      for (; end < lesser(start + group_size, run.size); end = in_run(next)) {
        starts |= 1U << (end - start);
        next = passed_among(*this, run.first + end, next + 1, run.most_passed);
      }
      table[index] = {starts, static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end)};
    });
  }

  template <class Split>
  LANEWISE_DEVICE_INLINE void write_run(const move_block& block, const mirror_table& table,
                                        const segment_run& run, Split split) const {
    const auto mirror_in = [&](segment own, int i) {
      return run.range.begin() + (own.begin + own.end - 1 - i) * split.bytes();
    };
    const auto element_at = [&](int i) { return mirror_in(segment_of(table, i), i); };

    // A packet's later elements are looked up only where they begin a segment.
    store_packets(block, run.destination(), split, run.size, element_at, [&](int place) {
      const int first = split.units.divide(place);
      segment own = segment_of(table, first);
      return gather_packet(split, place, [&](int i) {
        if (i != first && i == own.end) {
          own = {i, segment_of(table, i).end};
        }
        return mirror_in(own, i);
      });
    });
  }

 private:
  struct segment {
    int begin;
    int end;
  };

  [[nodiscard]] static LANEWISE_DEVICE_INLINE segment segment_of(const mirror_table& table, int i) {
    const group own = table[quotient<group_size>(i)];
    const int bit = i & (group_size - 1);
    const std::uint32_t before = own.starts << (group_size - 1 - bit);
    const std::uint32_t after = own.starts >> bit >> 1;
    return {before != 0 ? i - cuda::std::countl_zero(before) : own.begin,
            after != 0 ? i + 1 + cuda::std::countr_zero(after) : own.end};
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
