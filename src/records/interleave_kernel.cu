// Columns to records and back. A block stages one side of some rows, rearranges them within shared
// memory, and unstages the other side. So global memory sees only whole lines, for any mix of types
// and offsets. In the middle step a lane keeps to one unit of the record and walks down the rows.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/tile/argument_capacity.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/tiling.hpp>
#include <lanewise/detail/tile/unit_split.hpp>
#include <type_traits>

#include "movement/tuning.hpp"
#include "records/cpu_strips.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct member {
  std::byte* column = nullptr;
  std::uint16_t bytes = 0;
  std::uint16_t offset = 0;      // In the record.
  std::uint16_t slot = 0;        // In shared memory.
  std::uint16_t first_unit = 0;  // Among those of all members.
};

/// The members that move in units of one size. Wide and narrow ones are kept apart, or a single
/// flag would make the whole record go byte by byte.
struct member_group {
  unit_split row;  // Their units in one row.
  int first_unit = 0;
  int rows_per_turn = 0;  // None if there are no such members.
};

template <direction Way, int Capacity, int TileBytes>
class interleave_kernel {
  /// Finds one member's units in shared memory. Units are numbered across all members, so both
  /// places are those that unit 0 would have: add the unit's number times its size.
  struct alignas(word_bytes) member_place {
    int in_image;
    int in_columns;
    int column_pitch;
  };

 public:
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    staging_area<TileBytes> records;
    staging_area<TileBytes + (word_bytes + tuning::column_gap_bytes) * Capacity, 0> columns;
    member_place places[Capacity];
    std::uint8_t member_of_unit[tuning::tiled_record_bytes];
  };

  explicit interleave_kernel(const conversion& job)
      : records_(job.records),
        record_bytes_(static_cast<int>(job.layout.bytes)),
        count_(static_cast<int>(job.columns.size())),
        has_padding_(job.has_padding()) {
    const int rows = TileBytes / record_bytes_;
    int slot = 0;
    for (int i = 0; i < count_; ++i) {
      const auto bytes = static_cast<std::uint16_t>(job.columns[i].element_bytes);
      members_[i] = {job.columns[i].data, bytes, static_cast<std::uint16_t>(job.layout.offsets[i]),
                     static_cast<std::uint16_t>(slot)};
      slot += round_up(rows * bytes, word_bytes) + tuning::column_gap_bytes;
    }
    groups_[0] = form_group(true, 0);
    groups_[1] = form_group(false, groups_[0].row.units().value());

    // Tiles end on sectors of what is written: the records, or the column that has fewest.
    const member& narrowest =
        *std::min_element(members_, members_ + count_,
                          [](const member& a, const member& b) { return a.bytes < b.bytes; });
    tiles_ = Way == direction::to_records
                 ? tiling(records_, {job.size, job.layout.bytes}, TileBytes)
                 : tiling(narrowest.column, {job.size, narrowest.bytes}, rows * narrowest.bytes);
  }

  [[nodiscard]] std::size_t block_count() const { return tiles_.count(); }

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles_[block.index()];
    const staged_range image{shared.records.bytes, records_ + own.first * record_bytes_,
                             own.size * record_bytes_};
    const auto column_at = [&](int i) {
      const member& each = members_[i];
      return staged_range::on_word(shared.columns.bytes + each.slot,
                                   each.column + own.first * each.bytes, own.size * each.bytes);
    };

    if constexpr (Way == direction::to_records) {
      start_staging_by_warp(block, count_, column_at);
      if (has_padding_) {
        clear(block, image);
      }
    } else {
      start_staging(block, image);
    }
    map_units(block, shared, column_at);
    block.barrier();

    LANEWISE_NO_UNROLL
    for (const member_group& group : groups_) {
      with_unit(group.row.unit_bytes(),
                [&](auto unit) { rearrange<decltype(unit)>(block, shared, image, group); });
    }
    block.barrier();

    if constexpr (Way == direction::to_records) {
      unstage(block, image);
    } else {
      block.for_each_warp(count_, [&](int i, warp team) { unstage(team, column_at(i)); });
    }
  }

  template <class Block>
  friend LANEWISE_DEVICE_INLINE void cpu_loop(const interleave_kernel& kernel, const Block& block) {
    const tile own = kernel.tiles_[block.index()];
    record_tile<Way, Block> rows{kernel.records_ + own.first * kernel.record_bytes_,
                                 kernel.record_bytes_, own.size, kernel.has_padding_};
    for (const member& each : list<const member>(kernel.members_, kernel.count_)) {
      rows.add_member(each.column, each.bytes, each.offset);
    }
    rows.convert(own.first);
  }

 private:
  member_group form_group(bool of_wide, int first_unit) {
    const auto edges_of = [&](const member& each) {
      return alignment_bits(records_, std::ptrdiff_t{record_bytes_}, each.column,
                            std::size_t{each.bytes}, std::size_t{each.offset});
    };
    const auto for_each_member = [&](auto use) {
      for (member& each : list<member>(members_, count_)) {
        if ((edges_of(each).unit_bytes() >= 4) == of_wide) {
          use(each);
        }
      }
    };

    alignment_bits edges;
    for_each_member([&](const member& each) { edges.add(edges_of(each)); });
    int bytes = 0;
    for_each_member([&](member& each) {
      each.first_unit = static_cast<std::uint16_t>(first_unit + bytes / edges.unit_bytes());
      bytes += each.bytes;
    });
    const unit_split row(bytes, edges);
    return {row, first_unit, bytes > 0 ? std::max(1, lanes / row.units().value()) : 0};
  }

  template <class ColumnAt>
  LANEWISE_DEVICE_INLINE void map_units(const move_block& block, shared_storage& shared,
                                        ColumnAt column_at) const {
    block.for_each_warp(count_, [&](int i, warp team) {
      const member own = members_[i];
      const int unit_bytes =
          groups_[own.first_unit < groups_[1].first_unit ? 0 : 1].row.unit_bytes();
      const auto begin = static_cast<int>(column_at(i).begin() - shared.columns.bytes);
      const int before = own.first_unit * unit_bytes;
      team.once([&] { shared.places[i] = {own.offset - before, begin - before, own.bytes}; });
      team.for_each(own.bytes, [&](int unit) {
        if (unit * unit_bytes < own.bytes) {
          shared.member_of_unit[own.first_unit + unit] = i;
        }
      });
    });
  }

  template <class Unit>
  LANEWISE_DEVICE_INLINE void rearrange(const move_block& block, shared_storage& shared,
                                        const staged_range& image,
                                        const member_group& group) const {
    constexpr int unit_bytes = sizeof(Unit);
    const divisor units = group.row.units();
    block.for_each(group.rows_per_turn * units.value(), [&](int lane) {
      const int row = units.divide(lane);
      const int unit = group.first_unit + lane - row * units.value();
      const member_place own = shared.places[shared.member_of_unit[unit]];
      const int image_step = group.rows_per_turn * record_bytes_;
      const int column_step = group.rows_per_turn * own.column_pitch;
      int in_columns = own.in_columns + unit * unit_bytes + row * own.column_pitch;
      int in_image = own.in_image + unit * unit_bytes + row * record_bytes_;

      // Takes so many turns at once, for as long as they are left.
      const auto walk = [&](auto turns) {
        const auto place = [&](bool is_record, int turn) {
          return is_record ? image.begin() + in_image + turn * image_step
                           : shared.columns.bytes + in_columns + turn * column_step;
        };
        constexpr int count = decltype(turns)::value;
        for (; in_image + (count - 1) * image_step < image.bytes;
             in_image += count * image_step, in_columns += count * column_step) {
          Unit values[count];
          LANEWISE_UNROLL
          for (int turn = 0; turn < count; ++turn) {
            values[turn] = move_block::load<Unit>(place(Way == direction::to_columns, turn));
          }
          LANEWISE_UNROLL
          for (int turn = 0; turn < count; ++turn) {
            move_block::store(place(Way == direction::to_records, turn), values[turn]);
          }
        }
      };
      if constexpr (unit_bytes == 1) {
        walk(std::integral_constant<int, tuning::bytes_in_flight>());
      }
      walk(std::integral_constant<int, 1>());
    });
  }

  std::byte* records_;
  int record_bytes_;
  int count_;
  bool has_padding_;
  tiling tiles_;
  member_group groups_[2];
  member members_[Capacity];
};

template <direction Way, int Capacity, int TileBytes>
void run(const call& caller, const conversion& job) {
  const interleave_kernel<Way, Capacity, TileBytes> kernel(job);
  launch(caller, kernel, kernel.block_count());
}

bool wants_long_tiles(const conversion& job) {
  const auto is_narrow = [](const range& column) { return column.element_bytes % 4 != 0; };
  return job.size * job.layout.bytes > tuning::cached_bytes &&
         std::any_of(job.columns.begin(), job.columns.end(), is_narrow);
}

template <direction Way>
void convert_in_tiles(const call& caller, const conversion& job) {
  constexpr int few = tuning::few_members;
  if (job.columns.size() <= few && !wants_long_tiles(job)) {
    run<Way, few, tuning::record_tile_bytes>(caller, job);
    return;
  }
  with_argument_capacity<2 * few, max_interleaved_columns>(job.columns.size(), [&](auto capacity) {
    run<Way, decltype(capacity)::value, tuning::long_record_tile_bytes>(caller, job);
  });
}

}  // namespace

void launch_interleave(const call& caller, direction way, const conversion& job) {
  (way == direction::to_records ? convert_in_tiles<direction::to_records>
                                : convert_in_tiles<direction::to_columns>)(caller, job);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
