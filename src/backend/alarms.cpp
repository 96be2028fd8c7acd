#include "backend/alarms.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cuda/atomic>
#include <lanewise/memory_resource.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "backend/memory.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

using shared_ticket = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_system>;

/// Pinned memory is slow to get, and each wait looks at every alarm.
constexpr std::size_t alarms_per_batch = 16;

/// Without a population, a wait has no need to set up its context.
std::atomic<bool> has_taken_alarm = false;

/// Returns whether it was new.
bool note_thrown(stop_alarm& alarm, std::uint64_t ticket) {
  return shared_ticket(alarm.thrown).fetch_max(ticket) < ticket;
}

[[noreturn]] void fail_for(const char* operation, const char* lead, const stoppage& stop) {
  constexpr const char* until = "; it has stopped until clear()";
  if (stop.cause == no_room) {
    fail<std::length_error>(operation, lead, "the population needed a capacity of ", stop.value,
                            ", but has ", stop.limit, until);
  }
  if (stop.cause == stale_graph) {
    fail<std::logic_error>(operation, lead,
                           "a graph that was captured at the population's capacity of ", stop.limit,
                           " has run after a reserve of ", stop.value, until);
  }
  const bool is_negative = stop.cause == bad_signed_key && stop.value > INT64_MAX;
  fail<std::out_of_range>(operation, lead, "the population's key ", is_negative ? "-" : "",
                          is_negative ? -stop.value : stop.value, " at position ", stop.row,
                          " did not lie within ", stop.limit, " bins", until);
}

}  // namespace

std::shared_ptr<stop_alarm> take_alarm(const call& caller) {
  const std::shared_ptr<alarm_store> store = alarms_of(caller);
  std::unique_lock lock(store->mutex);
  if (store->spare.empty()) {
    auto* const batch = static_cast<stop_alarm*>(pinned_resource()->allocate(
        alarms_per_batch * sizeof(stop_alarm), least_alignment, caller.stream));
    std::fill_n(batch, alarms_per_batch, stop_alarm{});
    for (std::size_t i = 0; i < alarms_per_batch; ++i) {
      store->all.push_back(batch + i);
      store->spare.push_back(batch + i);
    }
  }
  stop_alarm* const alarm = store->spare.back();
  store->spare.pop_back();
  has_taken_alarm = true;
  lock.unlock();
  return {alarm, [store](stop_alarm* own) {
            const std::scoped_lock again(store->mutex);
            store->spare.push_back(own);
          }};
}

void throw_stop(const char* operation, stop_alarm& alarm, std::uint64_t ticket,
                const stoppage& stop) {
  note_thrown(alarm, ticket);
  fail_for(operation, "", stop);
}

void throw_if_stopped(const char* operation, stop_alarm& alarm, std::uint64_t ticket) {
  if (shared_ticket(alarm.stopped).load() == ticket) {
    throw_stop(operation, alarm, ticket, alarm.stop);
  }
}

bool was_thrown(stop_alarm& alarm, std::uint64_t ticket) {
  return shared_ticket(alarm.thrown).load() == ticket;
}

void throw_for_skipped_calls(const call& caller) {
  if (!has_taken_alarm) {
    return;
  }
  const std::shared_ptr<alarm_store> store = alarms_of(caller);
  const std::scoped_lock lock(store->mutex);
  for (stop_alarm* const alarm : store->all) {
    const std::uint64_t ticket = shared_ticket(alarm->skipped).load();
    if (ticket != 0 && shared_ticket(alarm->stopped).load() == ticket &&
        note_thrown(*alarm, ticket)) {
      fail_for(caller.operation, "an earlier call on a population did nothing, since ",
               alarm->stop);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
