// Shares the reversing of rows or segments out, with the same work for every block whatever their
// lengths.
//
// Pair k of the segment that begins at b, its k-th element from each end, belongs to the block
// whose tile holds place b + 2k. So a block has a run of whole segments, and some pairs of the long
// ones that its tile cuts. Offsets are searched and never scanned, so empty segments cost next to
// nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/tile/stage.hpp>

#include "movement/cpu_moves.hpp"
#include "movement/segment_bounds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Where one block's work ends and the next one's starts: after `pairs` of the segment
/// `[begin, end)`, which is empty if the cut falls between two.
struct cut {
  std::size_t begin;
  std::size_t end;
  std::size_t pairs;
  std::size_t passed;  // The bounds that the tile's edge has passed.
};

/// Calls `use(front, back, count)` for each run of pairs from the segments that are cut.
template <class Use>
LANEWISE_DEVICE_INLINE void for_each_cut_run(const cut& start, const cut& stop, Use use) {
  const auto run = [&](const cut& segment, std::size_t from, std::size_t to) {
    if (from < to) {
      use(segment.begin + from, segment.end - to, static_cast<int>(to - from));
    }
  };
  const bool is_one_segment = start.end > stop.begin;
  run(start, start.pairs, is_one_segment ? stop.pairs : (start.end - start.begin) / 2);
  run(stop, 0, is_one_segment ? 0 : stop.pairs);
}

/// `Element` is `unit_split`, or `known_split` where the bounds serve only one.
template <class Bounds, class Element>
struct segmented_column {
  std::byte* data = nullptr;
  std::size_t size = 0;
  Bounds bounds;
  Element element;
  int tile_size = 0;
  int short_size = 0;           // A segment up to this long is never cut.
  std::size_t lead_bounds = 0;  // How far ahead the bounds are prefetched.

  /// Finds where the block's work starts and stops. Ends with a barrier.
  LANEWISE_DEVICE_INLINE void find_cuts(const move_block& block, cut (&cuts)[2]) const {
    block.for_each_warp(2, [&](int i, warp team) {
      const cut found = cut_at(team, lesser(std::size_t{block.index() + i} * tile_size, size));
      team.once([&] { cuts[i] = found; });
    });
    block.barrier();
  }

  /// Calls `swap(front, back, count)` for all the pairs between two cuts, a run at a time.
  template <class Swap>
  LANEWISE_DEVICE_INLINE void for_each_run(const cut& start, const cut& stop, Swap swap) const {
    const strided<std::byte> elements{data, element.element_bytes()};
    const auto swap_at = [&](std::size_t front, std::size_t back, int count) {
      swap(elements[front], elements[back], count);
    };
    for_each_cut_run(start, stop, swap_at);
    std::size_t passed = start.passed;
    for (std::size_t begin = start.end; begin < stop.begin; begin = bounds[passed++]) {
      passed = passed_among(bounds, begin, passed, stop.passed);
      const std::size_t pairs = (bounds[passed] - begin) / 2;
      swap_at(begin, bounds[passed] - pairs, static_cast<int>(pairs));
    }
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE cut cut_at(warp team, std::size_t place) const {
    const std::size_t passed = bounds.passed_by(team, place);
    const std::size_t begin = bounds[passed > 0 ? passed - 1 : 0];
    if (passed == 0 || passed == bounds.size() || place == begin) {
      return {begin, begin, 0, passed};
    }
    const std::size_t end = bounds[passed];
    return end - begin <= static_cast<std::size_t>(short_size)
               ? cut{end, end, 0, passed}
               : cut{begin, end, (place - begin + 1) / 2, passed};
  }
};

/// A CPU does scan the offsets, since it would guess wrong at each step of a search.
template <class Bounds, class Element, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const segmented_column<Bounds, Element>& column,
                                     const Block& block) {
  cut cuts[2];
  column.find_cuts(block, cuts);
  with_element(column.element.element_bytes(), [&](auto element) {
    const auto swap = [element, data = column.data](std::size_t front, std::size_t back,
                                                    int count) __attribute__((always_inline)) {
      move_mirrored(element, data + front * element.bytes, data + back * element.bytes, count);
    };
    for_each_cut_run(cuts[0], cuts[1], swap);
    const Bounds bounds = column.bounds;  // Copies, which no store changes.
    const std::size_t stop = cuts[1].begin;
    for (std::size_t begin = cuts[0].end, passed = cuts[0].passed; begin < stop; ++passed) {
      const std::size_t end = std::max(begin, bounds[passed]);
      const std::size_t pairs = (end - begin) / 2;
      swap(begin, end - pairs, static_cast<int>(pairs));
      begin = end;
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
