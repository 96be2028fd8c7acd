// Reverses rows or segments in place. A block's share (see segment_cuts.hpp) is five contiguous
// ranges at most, which it stages and writes in whole lines.
#include <algorithm>
#include <cuda/cmath>
#include <functional>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "backend/per_processor.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "movement/move_kernel.hpp"
#include "movement/narrow_segments.hpp"
#include "movement/row_bounds.hpp"
#include "movement/segment_cuts.hpp"
#include "movement/tile_size.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct planned_range {
  std::byte* place;
  int size;
  int slot;  // An offset, since the compiler would not know a stored pointer for a shared one.
};

template <class Bounds, class Element>
struct segments_kernel : segmented_column<Bounds, Element> {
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

  using column = segmented_column<Bounds, Element>;
  using column::bounds;
  using column::data;
  using column::element;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    this->find_cuts(block, shared.cuts);
    block.for_each_warp(2, [&](int i, warp team) {
      i == 0 ? team.once([&] { plan_ranges(shared); })
             : prefetch_ahead(team, block.index(), shared);
    });
    block.barrier();
    move_ranges(block, shared);
  }

 private:
  /// A block has nothing in flight until it has found its cuts, so earlier ones bring its offsets
  /// and its tile into the L2 cache. The tile is of use only among segments shorter than the lead.
  LANEWISE_DEVICE_INLINE void prefetch_ahead(warp team, std::size_t own_tile,
                                             const shared_storage& shared) const {
    const cut& start = shared.cuts[0];
    const cut& stop = shared.cuts[1];
    bounds.prefetch(
        team, start.passed + this->lead_bounds,
        static_cast<int>(lesser<std::size_t>(stop.passed - start.passed, this->tile_size)));

    const int tile_bytes = this->tile_size * element.element_bytes();
    const std::size_t first = own_tile * tile_bytes + tuning::segment_lead_bytes;
    if (start.passed > 0 && stop.passed < bounds.size() &&
        (stop.end - start.begin) * element.element_bytes() <= tuning::segment_lead_bytes &&
        first + tile_bytes <= this->size * element.element_bytes()) {
      team.once([&] { move_block::prefetch_range(data + first, tile_bytes); });
    }
  }

  LANEWISE_DEVICE_INLINE void plan_ranges(shared_storage& shared) const {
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

  LANEWISE_DEVICE_INLINE void move_ranges(const move_block& block, shared_storage& shared) const {
    const auto range_at = [&](int i) {
      const planned_range range = shared.ranges[i];
      return staged_range{shared.area.bytes + range.slot, range.place,
                          range.size * element.element_bytes()};
    };
    start_staging(block, shared.range_count, range_at);
    const auto whole = [&] {
      return segment_run{range_at(0), shared.cuts[0].end, shared.ranges[0].size,
                         shared.cuts[0].passed, shared.cuts[1].passed};
    };
    bounds.find_mirrors(block, shared.mirrors, whole());
    block.barrier();

    element.visit([&](auto split) {
      bounds.write_run(block, shared.mirrors, whole(), split);
      LANEWISE_NO_UNROLL
      for (int i = 1; i < shared.range_count; ++i) {
        const staged_range other = range_at(i % 2 == 1 ? i + 1 : i - 1);
        store_reversed(block, shared.ranges[i].place, split, other.begin(), shared.ranges[i].size);
      }
    });
  }
};

/// For elements that are longer than a short segment: each pair swaps as two runs of bytes.
template <class Bounds>
struct large_elements_kernel : segmented_column<Bounds, unit_split> {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  using area_type = move_area<move_order::same, std::byte>;
  struct shared_storage {
    area_type area;
    cut cuts[2];
  };

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const unit_split unit = this->element.one_unit();
    const int units = this->element.units().value();
    const int tile_units = area_type::tile_bytes / unit.unit_bytes();
    const std::ptrdiff_t element_bytes = this->element.element_bytes();

    this->find_cuts(block, shared.cuts);
    this->for_each_run(
        shared.cuts[0], shared.cuts[1], [&](std::byte* front, std::byte* back, int count) {
          for (int i = 0; i < count; ++i) {
            for (int left = units; left > 0; left -= tile_units) {
              const int done_bytes = (units - left) * unit.unit_bytes();
              move_tile(block, shared.area, unit, front + i * element_bytes + done_bytes,
                        back + (count - 1 - i) * element_bytes + done_bytes,
                        lesser(left, tile_units));
              block.barrier();
            }
          }
        });
  }
};

template <class Bounds>
int tile_size_for(const range& column, const unit_split& element, const Bounds& bounds) {
  const int on_gpu =
      step_bytes_of(element) == 1 ? Bounds::byte_tile_bytes : tuning::segment_tile_bytes;
  const int most = per_processor<int>{on_gpu, tuning::cpu_segment_tile_bytes}.here();
  const std::size_t bytes = std::clamp<std::size_t>(column.bytes() / tuning::segment_least_tiles,
                                                    tuning::segment_least_tile_bytes, most);
  return bounds.fit_tile(std::max(2, static_cast<int>(bytes / column.element_bytes)));
}

/// Launches a `Kernel` for those of the columns that it `suits`.
template <class Kernel, class Bounds, class Suits>
void reverse_within(const call& caller, list<const range> columns, const Bounds& bounds,
                    Suits suits) {
  column_list chosen;
  for (const range& column : columns) {
    if (suits(column)) {
      chosen.push_back(column);
    }
  }
  launch_for_columns<Kernel>(caller, chosen.size(), [&](std::size_t i, auto add) {
    const range& column = chosen[i];
    const decltype(Kernel::element) element(column.element_bytes, alignment_bits(column.data));
    const int tile_size = tile_size_for(column, element, bounds);
    add({{column.data, column.size, bounds, element, tile_size,
          tuning::short_segment_bytes / element.element_bytes(),
          bounds.size() / cuda::ceil_div(column.bytes(), tuning::offset_lead_bytes)}},
        cuda::ceil_div(column.size, tile_size));
  });
}

bool is_large(const range& column) { return column.element_bytes > tuning::short_segment_bytes; }

/// Whether narrow_segments.hpp can take it. Its chunks start at an element whose address is a
/// multiple of 4, and a column of 2-byte elements at an odd address has none.
bool is_narrow(const range& column) {
  return column.element_bytes == 2 ? bytes_past(column.data, 2) == 0 : column.element_bytes < 4;
}

template <class Unit, int Units>
void reverse_narrow(const call& caller, list<const range> columns, position_list offsets) {
  using bounds = narrow_offset_bounds<Unit, Units>;
  reverse_within<segments_kernel<bounds, known_split<Unit, Units>>>(
      caller, columns, bounds{{offsets}}, [](const range& column) {
        return is_narrow(column) && column.element_bytes == bounds::element_bytes;
      });
}

void launch_reverse_rows(const call& caller, list<const range> columns, std::size_t width) {
  const row_bounds bounds(columns[0].size, width);
  reverse_within<segments_kernel<row_bounds, unit_split>>(caller, columns, bounds,
                                                          std::not_fn(is_large));
  reverse_within<large_elements_kernel<row_bounds>>(caller, columns, bounds, is_large);
}

void launch_reverse_segments(const call& caller, list<const range> columns, position_list offsets) {
  const offset_bounds bounds{{offsets}};
  reverse_within<segments_kernel<offset_bounds, unit_split>>(
      caller, columns, bounds,
      [](const range& column) { return !is_large(column) && !is_narrow(column); });
  reverse_within<large_elements_kernel<offset_bounds>>(caller, columns, bounds, is_large);
  reverse_narrow<std::uint8_t, 1>(caller, columns, offsets);
  reverse_narrow<std::uint16_t, 1>(caller, columns, offsets);
  reverse_narrow<std::uint8_t, 3>(caller, columns, offsets);
}

}  // namespace

void reverse_rows(list<target> targets, std::size_t width) {
  constexpr const char* operation = "reverse_rows_in_place";
  const std::size_t size = targets[0].size;
  require_whole_rows(operation, size, width);
  write_targets(operation, targets[0].where.stream, targets, size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  if (width > 1) {
                    launch_reverse_rows(frame.caller(), written, width);
                  }
                });
}

void reverse_segments(list<target> targets, const positions& offsets) {
  constexpr const char* operation = "reverse_segments_in_place";
  require_offsets(operation, targets, {&offsets, 1}, offsets, targets[0].size);
  write_targets(operation, targets[0].where.stream, targets, targets[0].size, {&offsets, 1},
                overlap::none, [&](const call_frame& frame, list<const range> written) {
                  if (offsets.size > 1) {
                    launch_reverse_segments(frame.caller(), written, position_list::of(offsets));
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
