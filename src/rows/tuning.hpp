// The tuned constants of the operations on rows.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

#include "backend/per_processor.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// A scatter inverts its indices a part at a time, each of so many rows, which stay in the L2
/// cache. That gains 30% on 2^24 rows. With more than so many parts, reading the indices for each
/// would cost about what it saves.
inline constexpr std::size_t inverse_part_rows = std::size_t{1} << 22;
inline constexpr std::size_t most_inverse_parts = 16;

/// How far ahead a slide prefetches, over all its columns, which gains 5%. Four times as far loses
/// 12%. A removal would gain only where under 1% of the rows go.
inline constexpr std::size_t slide_lead_bytes = std::size_t{2} << 20;

/// A rotation saves its shorter part, and slides the rest, if that takes no more scratch than this.
inline constexpr std::size_t rotation_scratch_bytes = std::size_t{32} << 20;

/// A block of a longer rotation holds two of these. Half as much again, or a quarter less, loses
/// up to 1%.
inline constexpr int chain_tile_bytes = 8192;

/// A smaller table is rotated sooner by reverses, which take two launches and not four. On a CPU
/// launches and allocations cost little.
inline constexpr per_processor<std::size_t> rotate_by_sliding_from_bytes{std::size_t{8} << 20,
                                                                         std::size_t{256} << 10};

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
