// The tuned constants of conversions between columns and records.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/tuning.hpp>

#include "backend/per_processor.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// Larger records move a field at a time, since a tile would hold under eight.
inline constexpr int tiled_record_bytes = 1024;

/// The tile for records. The long one keeps each column's part long where there are many. It also
/// gains up to 16% on an H200 for narrow members that are not in the L2 cache.
inline constexpr int record_tile_bytes = 8192;
inline constexpr int long_record_tile_bytes = 16384;

/// Between the columns of a tile. It has room for a column's offset within a word, and moves the
/// next one to other banks. One word is too little for that, and loses 12% on odd sizes on an H200.
inline constexpr int column_gap_bytes = 48;

/// The single bytes that a lane loads from a tile before it stores them. One loses 6% there.
inline constexpr int bytes_in_flight = 4;

/// The records that a block packs or unpacks. Twice as many gain nothing.
inline constexpr int pack_tile_bytes = 8192;

/// Fewer rows than this are dealt out a warp's worth a block, to use every multiprocessor.
/// That saves 0.7 microseconds on 1,000 rows, and would lose 2 on 100,000.
inline constexpr per_processor<std::size_t> pack_few_rows{32768, 0};

/// Records of up to this many members have kernels with fewer arguments, which launch sooner.
inline constexpr int few_members = 8;

/// The most rows that a block packs: an index a lane. Unpacking takes half, which gains 3% on
/// random rows in the L2 cache.
inline constexpr int pack_tile_rows = 256;
inline constexpr int unpack_tile_rows = pack_tile_rows / 2;

/// The rows of a CPU's strip, and how far ahead it prefetches. Strips of 16 or 64, with twice the
/// lead, lose 25% or more on the way to records of eight members.
inline constexpr int cpu_strip_rows = 32;
inline constexpr int cpu_lead_rows = 128;

/// The same in a list of rows. Half as far measures the same.
inline constexpr int cpu_lead_indices = 64;

/// The pairs that a CPU writes between prefetches of them. Those gain a Xeon's core about 30%, and
/// cost an EPYC's 3%.
inline constexpr int cpu_pair_strip_bytes = 256;

// Gathers by way of records.

/// A smaller table is gathered sooner in one launch than in the two that records take.
inline constexpr std::size_t gather_by_records_from_bytes = std::size_t{6} << 20;

/// Up to this size, the L2 cache holds most of the column that the grid is gathering.
inline constexpr std::size_t gather_cached_bytes = std::size_t{256} << 20;

/// What a read of one scattered element costs, in bytes of a copy: from memory, and from that
/// cache.
inline constexpr std::size_t scattered_read_bytes = 64;
inline constexpr std::size_t cached_read_bytes = 24;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
