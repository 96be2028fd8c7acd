// The tuned constants of reductions. Those named `reduce_` fix the order of the operations, so a
// change to one alters the bits of float sums.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// 256 lanes lose 0.4% when aligned, and 2% when not.
inline constexpr int reduce_lanes = 512;

/// Loads that a lane has in flight. Two lose 0.5%, and eight gain nothing.
inline constexpr int reduce_loads_per_lane = 4;

/// Large totals get fewer blocks, so that one block need fold no more than this of them.
inline constexpr std::size_t reduce_max_partial_bytes = std::size_t{128} << 10;

/// Up to this many blocks, which all run at once on a large card, each takes only one tile. 512
/// lose up to 15%.
inline constexpr std::size_t reduce_least_blocks = 256;

/// There are more blocks only once each has this many tiles, which pays for its fold and its
/// atomic. One tile each loses up to 27% on 32 MiB.
inline constexpr std::size_t reduce_tiles_per_block = 8;

/// Enough to fill the largest cards a few times over, and few enough to fold in two loads a lane.
inline constexpr std::size_t reduce_max_blocks = 1024;

/// A search does more for each element, so its last blocks must be shorter: 1,024 lose up to 4%.
inline constexpr std::size_t search_max_blocks = 4096;

/// An unfinished tile is read a stripe at a time. With more stripes than this they are prefetched,
/// which gains an exact sum up to 5%. With fewer that loses up to 7%.
inline constexpr int unfetched_stripes = 4;

/// What a lane takes of a tile where it reads by index. An estimate.
constexpr int indices_per_lane(std::size_t total_bytes) { return total_bytes <= 16 ? 8 : 2; }

// Exact sums.

/// A lane's digits take 344 bytes for `double` and 136 for `float`, and a block has 48 KiB.
inline constexpr int exact_double_lanes = 128;
inline constexpr int exact_float_lanes = 256;

/// Loads that a lane has in flight, since the digits leave room for few lanes. Half lose 2%.
inline constexpr int exact_double_loads = 16;
inline constexpr int exact_float_loads = 8;

/// What a lane adds before its block sums the digits. Half as many lose 3% on `double`, and twice
/// as many 0.7% on `float`.
inline constexpr int exact_double_adds = 256;
inline constexpr int exact_float_adds = 128;

/// These nearly fill a large card. There are that many as soon as each has two tiles, which speeds
/// a step of a simulation by 4% to 10%, and costs a plain column of 32 MiB 2%.
inline constexpr std::size_t exact_full_blocks = 512;
inline constexpr std::size_t exact_least_tiles_per_block = 2;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
