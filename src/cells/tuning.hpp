// The tuned constants of the compiled sums by cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/config.hpp>

#include "backend/per_processor.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// Pairs of a value and an index that a lane takes. Four lose up to 22% on few cells, and gain 6%
/// on as many cells as values.
inline constexpr int pairs_per_lane = 8;

/// Cells that fit this are added up in each block's shared memory first, if there are at least so
/// many values for each.
inline constexpr std::size_t private_cell_bytes = std::size_t{32} << 10;
inline constexpr std::size_t private_values_per_cell = 16;

/// Such a block takes many tiles, which pays for handing in its cells, while there are this many.
inline constexpr std::size_t private_blocks = 2048;

/// Where there are more cells, a block keeps up to 2 to the power of this, from an index for each
/// lane. A cell with 2% of the values, which is where the L2 cache falls behind, is then kept by
/// four blocks in five.
inline constexpr int sampled_cell_bits = 8;

/// From so many values, a launch that asks whether any cell is hot costs less than keeping cells
/// in vain. Of its sample a cell with 3% of the values gets 31, and any of the others hardly 8.
/// A CPU needs no survey.
inline constexpr per_processor<std::size_t> survey_from_values{std::size_t{1} << 24, SIZE_MAX};
inline constexpr int surveyed_indices = 1024;
inline constexpr unsigned hot_cell_samples = 12;

/// A CPU's thread has cells of its own, of any number, if it has at least so many values for each.
inline constexpr std::size_t cpu_private_values_per_cell = 4;

/// A small grid has copies that fill about this much, but no more than so many. A quarter of
/// the bytes loses up to 22%, and of the copies up to 57%. A CPU's threads hold their adds back
/// instead.
inline constexpr std::size_t grid_copies_bytes = std::size_t{1} << 20;
inline constexpr per_processor<std::size_t> most_grid_copies{256, 1};

/// What a lane loads at once where the copies are added up.
inline constexpr int summed_copies_per_lane = 4;

/// With so many cells for each value, only the cells that are named get scratch.
inline constexpr std::size_t sparse_cells_per_value = 16;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
