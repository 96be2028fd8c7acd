// The tuned constants that choose a gather's route.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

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
