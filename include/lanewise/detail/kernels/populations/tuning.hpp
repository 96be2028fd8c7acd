// The tuned constants of populations.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The host knows only the capacity, and a block with no rows still takes its time. So there are at
/// most so many, and each takes every so-many-th tile. A quarter as many lose up to 4%.
inline constexpr std::size_t population_blocks = 16384;

/// The blocks that move one population's rows at the end of an update. Half as many lose 3% where a
/// tenth of the rows move. They are fewer where the capacity does not give each so many rows.
inline constexpr std::size_t settle_blocks = 2048;
inline constexpr std::size_t settled_rows_per_block = 4096;

/// Larger elements would not fit the registers.
inline constexpr std::size_t held_element_bytes = 64;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
