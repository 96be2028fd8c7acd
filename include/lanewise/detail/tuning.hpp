// Every tuned constant, with its reason. Ratios are from an H100 on arrays of 1 GiB.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

// Moving data. A block moves one tile: a persistent grid is slower than letting the hardware deal
// out the tiles.

/// 160 lanes lose up to 0.8% of copy speed.
inline constexpr int move_lanes = 256;

/// A tile's size, by how much a lane gathers with one load. The smaller that is, the longer a block
/// works with nothing in flight, and the more it must fetch at once. These ratios are an H200's.
struct tile_sizes {
  int wide;
  int halves;
  int bytes;
  int cached;  ///< For any unit, where the array just fits the L2 cache.
};

/// A third more loses 2% on wide units, and a third less up to 11%. Half loses 10% on bytes.
inline constexpr tile_sizes move_tiles{6144, 8192, 16384, 16384};

/// A swap has two tiles. Twice the size loses 3% on wide units. 8 KiB loses 1.5% on bytes whose
/// tiles cannot end on a sector, and 9 KiB up to 5% in the cache.
inline constexpr tile_sizes swap_tiles{4096, 6144, 9216, 8192};

/// Arrays up to this size may stay in the L2 cache.
inline constexpr std::size_t cached_bytes = std::size_t{32} << 20;

/// From this size up to that one, the smaller tiles would not all run at once, and the `cached`
/// ones gain up to 18%.
inline constexpr std::size_t one_wave_bytes = std::size_t{6} << 20;

/// Larger elements go as plain runs of bytes.
inline constexpr int tiled_element_bytes = swap_tiles.cached;

/// A cache line. A warp's loads and stores start on one, so that none touches a line too many.
inline constexpr int line_bytes = 128;

/// Tiles end on a multiple of this in the target, so that no two blocks write to one sector.
inline constexpr int tile_edge_bytes = 32;

/// A tile gives up at most this much to end there. Giving up more loses up to 8% on an H200.
inline constexpr int tile_slack_bytes = 2048;

/// A lane gathers this many units for one store. More bytes a lane would put the lanes' reads of
/// shared memory in the same banks: 16 single bytes lose 6%.
inline constexpr int units_per_store = 4;

/// Their descriptions are the kernel's arguments. Room for only a few saves a launch 0.4
/// microseconds.
inline constexpr int columns_per_launch = 16;
inline constexpr int few_columns = 4;

/// Units that a lane has in flight where it copies them one by one. A gather of narrow ones has
/// twice as many, which gains 4%.
inline constexpr int units_per_lane = 4;

/// Larger records move a field at a time, since a tile would hold under eight.
inline constexpr int tiled_record_bytes = 1024;

/// The tile for records. The long one keeps each column's part long where there are many. It also
/// gains up to 16% on an H200 for narrow members that are not in the L2 cache.
inline constexpr int record_tile_bytes = 8192;
inline constexpr int long_record_tile_bytes = 16384;

/// The records that a block packs or unpacks. Twice as many gain nothing.
inline constexpr int pack_tile_bytes = 8192;

/// Fewer rows than this are dealt out a warp's worth a block, to use every multiprocessor.
/// That saves 0.7 microseconds on 1,000 rows, and would lose 2 on 100,000.
inline constexpr std::size_t pack_few_rows = 32768;

/// Records of up to this many members have kernels with fewer arguments, which launch sooner.
inline constexpr int few_members = 8;

/// The most rows that a block packs: an index a lane. Unpacking takes half, which gains 3% on
/// random rows in the L2 cache.
inline constexpr int pack_tile_rows = 256;
inline constexpr int unpack_tile_rows = pack_tile_rows / 2;

/// A gather's tile: a batch for each warp, in a narrow column. Half loses 3% on an H200.
inline constexpr int gather_tile_rows = 2048;

/// A wider column is shared by a block for each so many bytes of its elements, up to so many
/// blocks. One block for it all loses 4% or more on mixed columns.
inline constexpr int gather_part_row_bytes = 4;
inline constexpr int gather_most_parts = 4;

/// A block of a field's copy works within this many bytes, and on at most this many rows. Four
/// times the bytes lose 2% on records of 48 or 64 bytes.
inline constexpr int field_tile_bytes = 16384;
inline constexpr int field_tile_rows = 1024;

/// Fewer rows fit the L2 cache, where the order of a gather's work does not matter.
inline constexpr std::size_t gather_many_rows = std::size_t{1} << 19;

/// Neighbouring indices further apart than this count as scattered.
inline constexpr std::size_t gather_near_rows = std::size_t{1} << 16;

/// A smaller table is gathered sooner in one launch than in the two that records take.
inline constexpr std::size_t gather_by_records_from_bytes = std::size_t{6} << 20;

/// Up to this size, the L2 cache holds most of the column that the grid is gathering. Tests set
/// it to zero, so that their small tables go by way of records too.
inline std::size_t gather_cached_bytes = std::size_t{256} << 20;

/// What a read of one scattered element costs, in bytes of a copy: from memory, and from that
/// cache.
inline constexpr std::size_t scattered_read_bytes = 64;
inline constexpr std::size_t cached_read_bytes = 24;

/// What a block moves when it reverses rows or segments. A third less loses 13% on short segments,
/// and a third more 6%. Rows that are gathered by bytes take `move_tiles`, for 6% on an H200.
inline constexpr int segment_tile_bytes = 12288;

/// A short column has smaller tiles, down to this, so that it has about this many.
inline constexpr int segment_least_tile_bytes = 512;
inline constexpr std::size_t segment_least_tiles = 256;

/// A segment up to this long is not shared between blocks, which saves four ranges a tile.
inline constexpr int short_segment_bytes = 1024;

/// How far ahead a block of rows or segments prefetches, which gains up to 8%. Half as far gains
/// half as much on short segments, and three times as far loses 6% on rows.
inline constexpr std::size_t segment_lead_bytes = std::size_t{2} << 20;

/// Rows of narrow units that are this long are written one after another, without dividing. That
/// gains 5% on an H200 at 3,840 bytes, and would lose as much at 1,920.
inline constexpr int long_row_bytes = 3072;

/// A block of `transform_from` holds this much of its inputs and outputs together. Twice loses
/// 0.4%.
inline constexpr int transform_tile_bytes = 12288;

/// And twice that for rows up to this size, which would lose 9% to the instructions around a tile.
inline constexpr int narrow_row_bytes = 4;

/// Where each lane takes one word. 512 lanes lose up to 1.2% on an H200. 1,024 are as fast, but
/// would leave a user's function 64 registers, and a third of some cards idle.
inline constexpr int transform_word_lanes = 768;

/// The rows that a block takes where each lane reads and writes its own.
inline constexpr int direct_tile_rows = 512;

/// `fill` loads nothing, so a block needs more to write to be worth starting.
inline constexpr int fill_tile_bytes = 16384;

/// The largest elements that `fill` passes as arguments: for many columns at once, and for one.
inline constexpr int fill_small_bytes = 32;
inline constexpr int fill_large_bytes = 1024;

// Reducing. These fix the order of the operations, so a change alters the bits of float sums.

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

/// Watching for a result to arrive saves 2 microseconds over waiting for the stream. After this
/// long that no longer counts, and CUDA's wait takes over, which can yield the core and report
/// errors.
inline constexpr int result_watch_microseconds = 1000;

// Exact sums.

/// A lane's digits take 336 bytes for `double` and 136 for `float`, and a block has 48 KiB.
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
/// the particle simulation by 4% to 10%, and costs a plain column of 32 MiB 2%.
inline constexpr std::size_t exact_full_blocks = 512;
inline constexpr std::size_t exact_least_tiles_per_block = 2;

// MPI.

/// Half is for sending, and half for receiving. Large enough to make a round's latency negligible.
inline constexpr std::size_t staging_bytes = std::size_t{32} << 20;

// The host back end.

/// Fewer blocks take a few microseconds, too little to wake OpenMP's threads for. An estimate.
inline constexpr std::size_t host_parallel_blocks = 16;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
