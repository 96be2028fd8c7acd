// The tuned constants of the operations on rows.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

// Gathers, scatters and sorts.

/// A smaller table is gathered sooner in one launch than in the two that records take.
inline constexpr std::size_t gather_by_records_from_bytes = std::size_t{6} << 20;

/// Up to this size, the L2 cache holds most of the column that the grid is gathering.
inline constexpr std::size_t gather_cached_bytes = std::size_t{256} << 20;

/// What a read of one scattered element costs, in bytes of a copy: from memory, and from that
/// cache.
inline constexpr std::size_t scattered_read_bytes = 64;
inline constexpr std::size_t cached_read_bytes = 24;

/// The pairs of neighbouring keys by which a sort judges whether its order is scattered, and how
/// many must end far apart. Records pay from about a fifth of the rows out of place.
inline constexpr int sampled_key_pairs = 128;
inline constexpr int scattered_key_pairs = 48;

/// A scatter inverts its indices a part at a time, each of so many rows, which stay in the L2
/// cache. That gains 30% on 2^24 rows. With more than so many parts, reading the indices for each
/// would cost about what it saves.
inline constexpr std::size_t inverse_part_rows = std::size_t{1} << 22;
inline constexpr std::size_t most_inverse_parts = 16;

// Slides and selections.

/// What a block holds while it waits for its turn to write. Eight of these fill a multiprocessor. A
/// third less loses 7%, and a third more gains 1%.
inline constexpr int slide_tile_bytes = 24576;

/// How far ahead a slide prefetches, over all its columns, which gains 5%. Four times as far loses
/// 12%. A removal would gain only where under 1% of the rows go.
inline constexpr std::size_t slide_lead_bytes = std::size_t{2} << 20;

/// A rotation saves its shorter part, and slides the rest, if that takes no more scratch than this.
inline constexpr std::size_t rotation_scratch_bytes = std::size_t{32} << 20;

/// A block of a longer rotation holds two of these. Half as much again, or a quarter less, loses
/// up to 1%.
inline constexpr int chain_tile_bytes = 8192;

/// A smaller table is rotated sooner by reverses, which take two launches and not four.
inline constexpr std::size_t rotate_by_sliding_from_bytes = std::size_t{8} << 20;

/// On a CPU launches and allocations cost little, so it slides from here.
inline constexpr std::size_t cpu_rotate_by_sliding_from_bytes = std::size_t{256} << 10;

/// The most rows in a tile of a selection, whose masks take a quarter of a byte each in shared
/// memory.
inline constexpr int selection_tile_rows = 8192;

/// Where fewer than one row in so many is chosen, positions are listed a mask for each lane, which
/// gains 70% at one in a hundred.
inline constexpr int sparse_listing_share = 8;

/// And where fewer than one in so many is, `select_from` lists and gathers them: 2.5 times as
/// fast at one in fifty.
inline constexpr std::size_t sparse_selection_share = 5;

/// From so many rows, `any_order` keeps the order if over one in so many would move. These two
/// decide results, which must not depend on the columns or the back end.
inline constexpr std::size_t ordered_removal_from_rows = std::size_t{1} << 20;
inline constexpr std::size_t ordered_removal_share = 8;

/// A CPU looks for each member of a tile where fewer than one row in so many are. An estimate.
inline constexpr int cpu_sparse_share = 4;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
