// The tuned constants of the kernels that act on a set of rows.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The most rows in a tile of a selection, whose masks take a quarter of a byte each in shared
/// memory.
inline constexpr int selection_tile_rows = 8192;

/// Where fewer than one row in so many is chosen, positions are listed a mask for each lane, which
/// gains 70% at one in a hundred.
inline constexpr int sparse_listing_share = 8;

/// From so many rows, `any_order` keeps the order if over one in so many would move. These two
/// decide results, so they may depend on neither the columns nor the back end.
inline constexpr std::size_t ordered_removal_from_rows = std::size_t{1} << 20;
inline constexpr std::size_t ordered_removal_share = 8;

/// A CPU looks for each member of a tile where fewer than one row in so many are. An estimate.
inline constexpr int cpu_sparse_share = 4;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
