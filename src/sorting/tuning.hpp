// The tuned constants of the sorts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/config.hpp>

#include "backend/per_processor.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The pairs of neighbouring keys by which a sort judges whether its order is scattered, and how
/// many must end far apart. Records pay from about a fifth of the rows out of place.
inline constexpr int sampled_key_pairs = 128;
inline constexpr int scattered_key_pairs = 48;

/// Two digits of so many bits cover 2^18 cells. A pass over random keys takes a third longer than
/// with 7 bits.
inline constexpr int sort_digit_bits = 9;

/// The pairs that a lane holds at once, with which a block fills its 48 KiB of shared memory. With
/// 64 bytes a long sort loses 12%.
constexpr int sort_pairs_per_lane(std::size_t pair_bytes) {
  return static_cast<int>(88 / pair_bytes);
}

/// Whether pairs are sorted in shared memory, which bounds a tile. A CPU writes each to its place.
inline constexpr per_processor<bool> sorts_in_tiles{true, false};

/// A block that sorts all the pairs finds up to so many offsets too, four for each lane.
inline constexpr std::size_t one_tile_offsets = 2048;

/// Tiles grow from their least size once there are so many, which an H100 runs all at once. Full
/// ones lose 5% on 10^6 pairs, and shorter ones gain nothing.
inline constexpr std::size_t spread_sort_tiles = 256;
inline constexpr std::size_t least_sort_tile_pairs = 4096;

/// The blocks that count, four of which fill each multiprocessor of an H100.
inline constexpr unsigned most_sort_shares = 512;

/// Each block adds up the counts of so many shares itself, which saves a launch in each pass.
inline constexpr per_processor<unsigned> unscanned_sort_shares{32, 8};

/// From so many rows a sort looks for runs of equal keys. That gains a third on 2^24 rows in cells
/// of 16, and nothing on 2^22, and its wait costs random keys 13 microseconds.
inline constexpr per_processor<std::size_t> sort_by_runs_from_rows{std::size_t{1} << 23, SIZE_MAX};

/// With so many rows in a run, the runs take no more scratch than the rows would.
inline constexpr int least_mean_run_rows = 4;

/// Longer runs are cut, so that the warps which write them out have even work.
inline constexpr int longest_run_rows = 256;

/// Whether a table's rows move all at once, through scratch of its size. A CPU gains nothing from
/// fewer rounds or from records, and Linux may grant memory that it does not have.
inline constexpr per_processor<bool> moves_whole_rows{true, false};

// Where a drop-in leaves the sort to Thrust, which carries the values through every pass.

/// With values of more bytes, or of several columns, that always loses to one gather.
inline constexpr std::size_t most_carried_bytes = 16;

/// From so many keys it wins on keys that use all their bits, if its temporaries cost it nothing.
inline constexpr std::size_t pooled_thrust_from_keys = std::size_t{1} << 17;

/// From so many it wins even with `cudaMalloc`, unless they are nearly sorted.
inline constexpr std::size_t plain_thrust_from_keys = std::size_t{1} << 22;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
