// The tuned constants of operations across ranks.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The most that a round sends. Kernels work on one round while another
/// is on its way, so a few megabytes of rows should already make several.
inline constexpr std::size_t round_bytes = std::size_t{2} << 20;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
