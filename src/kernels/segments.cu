// Reverses rows or segments in place, with the same work for every block whatever their lengths.
//
// Pair k of the segment that begins at b, its k-th element from each end, belongs to the block
// whose tile holds place b + 2k. So a block has a run of whole segments, and some pairs of the long
// ones that its tile cuts. That makes five contiguous ranges at most, which it stages and writes in
// whole lines. Offsets are searched and never scanned, so empty segments cost next to nothing.
#include <algorithm>
#include <lanewise/detail/kernels/stage.hpp>

#include "column_list.hpp"
#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"
#include "kernels/narrow_segments.hpp"
#include "kernels/row_bounds.hpp"
#include "kernels/segment_bounds.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Where one block's work ends and the next one's starts: after `pairs` of the segment
/// `[begin, end)`, which is empty if the cut falls between two.
struct cut {
  std::size_t begin;
  std::size_t end;
  std::size_t pairs;
  std::size_t rank;  // Of the tile's edge.
};

struct planned_range {
  std::byte* place;
  int size;
  int slot;  // An offset, since the compiler would not know a stored pointer for a shared one.
};

/// `Element` is `any_shape`, or `one_shape` where the bounds serve only one.
template <class Bounds, class Element>
struct segments_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int max_ranges = 5;
  static_assert(Bounds::byte_tile_bytes >= tuning::segment_tile_bytes &&
                Bounds::byte_tile_bytes + tuning::short_segment_bytes < divisor::limit);

  struct shared_storage {
    typename Bounds::mirror_table mirrors;  // First, since a word's load may start before the area.
    // A tile, and a short segment and an element past it. Each range may start and end mid-line.
    staging_area<Bounds::byte_tile_bytes + 2 * tuning::short_segment_bytes, 2 * max_ranges> area;
    cut cuts[2];
    planned_range ranges[max_ranges];  // The whole segments, then fronts and backs in turn.
    int range_count;
  };

  std::byte* data = nullptr;
  std::size_t size = 0;
  Bounds bounds;
  Element element;
  int tile_size = 0;
  int short_size = 0;  // Zero if the elements are too large to stage.

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    block.for_each_warp(2, [&](int i, warp team) {
      const cut found = cut_at(team, lesser(std::size_t{block.index() + i} * tile_size, size));
      team.once([&] { shared.cuts[i] = found; });
    });
    block.barrier();

    if (coalesces() && short_size > 0) {
      block.for_each_warp(2, [&](int i, warp team) {
        team.once([&] { i == 0 ? plan_ranges(shared) : prefetch_ahead(block.index(), shared); });
      });
      block.barrier();
      move_ranges(block, shared);
    } else {
      swap_directly(block, shared.cuts[0], shared.cuts[1]);
    }
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE cut cut_at(warp team, std::size_t place) const {
    const std::size_t rank = bounds.rank(team, place);
    const std::size_t begin = bounds[rank > 0 ? rank - 1 : 0];
    if (rank == 0 || rank == bounds.size() || place == begin) {
      return {begin, begin, 0, rank};
    }
    const std::size_t end = bounds[rank];
    return end - begin <= static_cast<std::size_t>(short_size)
               ? cut{end, end, 0, rank}
               : cut{begin, end, (place - begin + 1) / 2, rank};
  }

  /// A block has nothing in flight until it has found its cuts, so an earlier one brings its tile
  /// into the L2 cache. That is of use only among segments that are shorter than the lead.
  LANEWISE_DEVICE void prefetch_ahead(std::size_t own_tile, const shared_storage& shared) const {
    const cut& start = shared.cuts[0];
    const cut& stop = shared.cuts[1];
    const int tile_bytes = tile_size * element.element_bytes();
    const std::size_t first = own_tile * tile_bytes + tuning::segment_lead_bytes;
    if (start.rank > 0 && stop.rank < bounds.size() &&
        (stop.end - start.begin) * element.element_bytes() <= tuning::segment_lead_bytes &&
        first + tile_bytes <= size * element.element_bytes()) {
      move_block::prefetch_range(data + first, tile_bytes);
    }
  }

  /// Calls `use(front, back, count)` for each run of pairs from the segments that are cut.
  template <class Use>
  static LANEWISE_DEVICE void for_each_cut_run(const cut& start, const cut& stop, Use use) {
    const auto run = [&](const cut& segment, std::size_t from, std::size_t to) {
      if (from < to) {
        use(segment.begin + from, segment.end - to, static_cast<int>(to - from));
      }
    };
    const bool is_one_segment = start.end > stop.begin;
    run(start, start.pairs, is_one_segment ? stop.pairs : (start.end - start.begin) / 2);
    run(stop, 0, is_one_segment ? 0 : stop.pairs);
  }

  LANEWISE_DEVICE void plan_ranges(shared_storage& shared) const {
    const cut start = shared.cuts[0];
    const cut stop = shared.cuts[1];
    int slot = 0;
    int count = 0;
    const auto add = [&](std::size_t first, int length) {
      shared.ranges[count++] = {data + first * element.element_bytes(), length, slot};
      slot += slot_bytes(length * element.element_bytes());
    };
    add(start.end, start.end < stop.begin ? static_cast<int>(stop.begin - start.end) : 0);
    for_each_cut_run(start, stop, [&](std::size_t front, std::size_t back, int length) {
      add(front, length);
      add(back, length);
    });
    shared.range_count = count;
  }

  LANEWISE_DEVICE void move_ranges(const move_block& block, shared_storage& shared) const {
    const auto range_at = [&](int i) {
      const planned_range range = shared.ranges[i];
      return staged_range{shared.area.bytes + range.slot, range.place,
                          range.size * element.element_bytes()};
    };
    start_staging(block, shared.range_count, range_at);
    const auto whole = [&] {
      return segment_run{range_at(0), shared.cuts[0].end, shared.ranges[0].size,
                         shared.cuts[0].rank, shared.cuts[1].rank};
    };
    bounds.find_mirrors(block, shared.mirrors, whole());
    block.barrier();

    element.visit([&](auto shape) {
      bounds.write_run(block, shared.mirrors, whole(), shape);
      LANEWISE_NO_UNROLL
      for (int i = 1; i < shared.range_count; ++i) {
        const staged_range other = range_at(i % 2 == 1 ? i + 1 : i - 1);
        store_reversed(block, shared.ranges[i].place, shape, other.begin(), shared.ranges[i].size);
      }
    });
  }

  LANEWISE_DEVICE void swap_directly(const move_block& block, const cut& start,
                                     const cut& stop) const {
    const auto for_each_run = [&](auto swap) {
      for_each_cut_run(start, stop, swap);
      std::size_t rank = start.rank;
      for (std::size_t begin = start.end; begin < stop.begin; begin = bounds[rank++]) {
        rank = rank_among(bounds, begin, rank, stop.rank);
        const std::size_t pairs = (bounds[rank] - begin) / 2;
        swap(begin, bounds[rank] - pairs, static_cast<int>(pairs));
      }
    };
    const strided<std::byte> elements{data, element.element_bytes()};

    if (!coalesces()) {
      element.visit([&](auto shape) {
        for_each_run([&](std::size_t front, std::size_t back, int count) {
          move_mirrored(block, shape, elements[front], elements[back], count);
        });
      });
      return;
    }
    for_each_run([&](std::size_t front, std::size_t back, int count) {
      for (int i = 0; i < count; ++i) {
        swap_units(block, elements[front + i], elements[back + (count - 1 - i)]);
      }
    });
  }

  /// Swaps two large elements, a unit a lane.
  LANEWISE_DEVICE void swap_units(const move_block& block, std::byte* a, std::byte* b) const {
    with_unit(element.unit_bytes(), [&](auto unit) {
      using unit_type = decltype(unit);
      block.for_each(element.units().value(), [&](int i) {
        const auto of_a = move_block::load<unit_type>(a + i * sizeof unit);
        move_block::store(a + i * sizeof unit, move_block::load<unit_type>(b + i * sizeof unit));
        move_block::store(b + i * sizeof unit, of_a);
      });
    });
  }
};

template <class Bounds>
int tile_size_for(const range& column, const any_shape& element, const Bounds& bounds) {
  const int most =
      step_bytes_of(element) == 1 ? Bounds::byte_tile_bytes : tuning::segment_tile_bytes;
  const std::size_t bytes = std::clamp<std::size_t>(column.bytes() / tuning::segment_least_tiles,
                                                    tuning::segment_least_tile_bytes, most);
  return bounds.fit_tile(std::max(2, static_cast<int>(bytes / column.element_bytes)));
}

template <class Element = any_shape, class Bounds>
void reverse_within(const call& caller, list<const range> columns, const Bounds& bounds) {
  launch_jointly<segments_kernel<Bounds, Element>>(
      caller, columns.size(), [&](std::size_t i, auto add) {
        const range& column = columns[i];
        const Element element(column.element_bytes, alignment_bits(column.data));
        const int tile_size = tile_size_for(column, element, bounds);
        add({column.data, column.size, bounds, element, tile_size,
             tuning::short_segment_bytes / element.element_bytes()},
            pieces<std::size_t>(column.size, tile_size));
      });
}

/// The size of elements that are one narrow unit each, or else 0.
std::size_t narrow_bytes(const range& column) {
  const auto bytes = static_cast<int>(column.element_bytes);
  return bytes <= 2 && phase(column.data, bytes) == 0 ? bytes : 0;
}

template <class Unit>
void reverse_narrow(const call& caller, list<const range> columns, position_list offsets) {
  reverse_within<one_shape<Unit>>(caller, columns, narrow_offset_bounds<Unit>{{offsets}});
}

}  // namespace

void launch_reverse_rows(const call& caller, list<const range> columns, std::size_t width) {
  reverse_within(caller, columns, row_bounds(columns[0].size, width));
}

void launch_reverse_segments(const call& caller, list<const range> columns, position_list offsets) {
  column_list by_bytes[3];
  for (const range& column : columns) {
    by_bytes[narrow_bytes(column)].push_back(column);
  }
  reverse_within(caller, by_bytes[0], offset_bounds{{offsets}});
  reverse_narrow<std::uint8_t>(caller, by_bytes[1], offsets);
  reverse_narrow<std::uint16_t>(caller, by_bytes[2], offsets);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
