// The tuned constants of the sorts.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

#include "backend/per_processor.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The pairs of neighbouring keys by which a sort judges whether its order is scattered, and how
/// many must end far apart. Records pay from about a fifth of the rows out of place.
inline constexpr int sampled_key_pairs = 128;
inline constexpr int scattered_key_pairs = 48;

/// Up to so many pairs take the passes of short_sort.cu. CUB's tiles are too long to spread so few
/// over the card. An estimate.
inline constexpr per_processor<std::size_t> short_sort_pairs{std::size_t{1} << 17, 0};

/// Two digits of so many bits cover 2^18 cells.
inline constexpr int short_sort_digit_bits = 9;

/// The pairs that a lane holds at once. An estimate.
inline constexpr int short_sort_pairs_per_lane = 4;

/// Each block reads the counts of all, so there is at most one for each multiprocessor of an H100.
inline constexpr std::size_t short_sort_blocks = 128;

/// Whether a table's rows move all at once, through scratch of its size. A CPU gains nothing from
/// fewer rounds or from records, and Linux may grant memory that it does not have.
inline constexpr per_processor<bool> moves_whole_rows{true, false};

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
