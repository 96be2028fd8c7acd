// How a kernel tells the host that a population has stopped, with no wait on either side.
#pragma once

#include <cstdint>
#include <cuda/atomic>
#include <lanewise/detail/types/census.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

using alarm_ticket = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_system>;

/// For one lane, in a launch after any that may have many lanes stop the population.
LANEWISE_DEVICE_INLINE void ring_if_stopped(const census& own) {
  if (own.stop.cause != not_stopped &&
      alarm_ticket(own.alarm->ticket).load(cuda::memory_order_relaxed) != own.ticket) {
    own.alarm->stop = own.stop;
    alarm_ticket(own.alarm->ticket).store(own.ticket, cuda::memory_order_release);
  }
}

/// Gives the population that size if it can take it, and otherwise stops it. For one lane.
LANEWISE_DEVICE_INLINE bool try_resize(const roll& rows, std::uint64_t size) {
  if (size > rows.capacity) {
    rows.stop({no_room, size, rows.capacity, 0});
  }
  if (rows.is_stopped()) {
    ring_if_stopped(*rows.ledger);
    return false;
  }
  rows.ledger->size = size;
  return true;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
