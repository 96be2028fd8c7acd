// The tuned constants of operations across ranks.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::tuning {

/// The pinned buffer of a reverse: half is for sending, and half for receiving.
/// Large enough to make a round's latency negligible.
inline constexpr std::size_t exchange_bytes = std::size_t{32} << 20;

/// The most that a round of a migration or a halo sends. Kernels work on one round while another
/// is on its way, so a few megabytes of rows should already make several.
inline constexpr std::size_t round_bytes = std::size_t{2} << 20;

}  // namespace detail::tuning
LANEWISE_END_NAMESPACE
