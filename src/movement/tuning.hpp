// The tuned constants of copies, reverses and fills.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// A tile's size, by how much a lane gathers with one load. The smaller that is, the longer a block
/// works with nothing in flight, and the more it must fetch at once. These ratios are an H200's.
struct tile_sizes {
  int wide;
  int halves;
  int bytes;
  int cached;  ///< For any unit, where the array just fits the L2 cache. No rounded tile is larger.
  int cpu;     ///< For any unit on a CPU: long enough to repay the start of its loop.
};

/// A third more loses 2% on wide units, and a third less up to 11%. Half loses 10% on bytes.
inline constexpr tile_sizes move_tiles{6144, 8192, 16384, 16384, 16384};

/// A swap has two tiles. Twice the size loses 3% on wide units. 8 KiB loses 1.5% on bytes whose
/// tiles cannot end on a sector, and 9 KiB up to 5% in the cache.
inline constexpr tile_sizes swap_tiles{4096, 6144, 9216, 8192, 8192};

/// Arrays up to this size may stay in the L2 cache.
inline constexpr std::size_t cached_bytes = std::size_t{32} << 20;

/// From this size up to that one, the smaller tiles would not all run at once, and the `cached`
/// ones gain up to 18%.
inline constexpr std::size_t one_wave_bytes = std::size_t{6} << 20;

/// Larger elements go as plain runs of bytes.
inline constexpr int tiled_element_bytes = swap_tiles.cached;

/// `fill` loads nothing, so a block needs more to write to be worth starting.
inline constexpr int fill_tile_bytes = 16384;

/// The largest elements that `fill` passes as arguments: for many columns at once, and for one.
inline constexpr int fill_small_bytes = 32;
inline constexpr int fill_large_bytes = 1024;

// Fields, gathers and scatters.

/// A gather's tile: one pass of each warp, in a narrow column. Half loses 3% on an H200.
inline constexpr int gather_tile_rows = 2048;

/// A wider column is shared by a block for each so many bytes of its elements, up to so many
/// blocks. One block for it all loses 4% or more on mixed columns.
inline constexpr int gather_part_row_bytes = 4;
inline constexpr int gather_most_parts = 4;

/// A block of a field's copy works within this many bytes, and on at most this many rows. Four
/// times the bytes lose 2% on records of 48 or 64 bytes.
inline constexpr int field_tile_bytes = 16384;
inline constexpr int field_tile_rows = 1024;

/// How many blocks ahead indices are prefetched, which gains 7% on a sorted scatter, and up to 1.6%
/// on a gather. Half and twice as far gain about as much.
inline constexpr unsigned index_lead_blocks = 512;

/// How many rows ahead a CPU prefetches indexed elements. Half as far loses 7% where one in twenty
/// is a stray, and an eighth as far over a third.
inline constexpr int cpu_indexed_lead_rows = 256;

/// Fewer rows fit the L2 cache, where the order of a gather's work does not matter.
inline constexpr std::size_t gather_many_rows = std::size_t{1} << 19;

/// Neighbouring indices further apart than this count as scattered.
inline constexpr std::size_t gather_near_rows = std::size_t{1} << 16;

// Rows and segments.

/// What a block moves when it reverses rows or segments. A third less loses 13% on short segments,
/// and a third more 6%. Rows that are gathered by bytes take `move_tiles`, for 6% on an H200.
inline constexpr int segment_tile_bytes = 12288;

/// The same on a CPU, where the search for a tile's segments would take a third of the time.
inline constexpr int cpu_segment_tile_bytes = 1 << 18;

/// A short column has smaller tiles, down to this, so that it has about this many.
inline constexpr int segment_least_tile_bytes = 512;
inline constexpr std::size_t segment_least_tiles = 256;

/// A segment up to this long is not shared between blocks, which saves four ranges a tile.
inline constexpr int short_segment_bytes = 1024;

/// How far ahead a block of rows or segments prefetches, which gains up to 8%. Half as far gains
/// half as much on short segments, and three times as far loses 6% on rows.
inline constexpr std::size_t segment_lead_bytes = std::size_t{2} << 20;

/// The same for the offsets, as the bytes that their segments take on average. That gains up
/// to 12% on short ones. A quarter as far gains next to nothing, and four times as far loses 6%.
inline constexpr std::size_t offset_lead_bytes = std::size_t{8} << 20;

/// Rows of narrow units that are this long are written one after another, without dividing. That
/// gains 5% on an H200 at 3,840 bytes, and would lose as much at 1,920.
inline constexpr int long_row_bytes = 3072;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
