// Where the drop-ins leave a call to Thrust, which is as fast or faster there.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// A fold that reads through an iterator saves Thrust's allocation and its copy of the result. Past
/// so many elements that no longer makes up for CUB's wider loads.
inline constexpr std::size_t most_indexed_elements = std::size_t{1} << 24;

/// Larger totals would not fit the registers of such a fold.
inline constexpr std::size_t most_indexed_total_bytes = 128;

/// Up to so many elements a fill is one launch and one wait, and Thrust checks less on the way.
inline constexpr std::size_t most_short_fill_elements = std::size_t{1} << 17;

/// A selection with no stencil reads its elements twice, and so loses past so many bytes.
inline constexpr std::size_t most_twice_read_bytes = std::size_t{32} << 20;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
