// The tuned constants of `transform_from` and `for_each`.
#pragma once

#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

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

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
