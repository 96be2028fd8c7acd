// How a population's stop reaches the program as an exception, with no wait on either side.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/detail/types/census.hpp>
#include <memory>
#include <mutex>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The alarms of one context. Kernels may still write one after it has gone back, so it is never
/// freed before its context, and never serves as anything but another alarm.
struct alarm_store {
  std::mutex mutex;
  std::vector<stop_alarm*> all;
  std::vector<stop_alarm*> spare;
};

/// That of the call's stream. Each back end defines it.
std::shared_ptr<alarm_store> alarms_of(const call& caller);

std::shared_ptr<stop_alarm> take_alarm(const call& caller);

/// Throws the exception of a stop under that ticket.
[[noreturn]] void throw_stop(const char* operation, stop_alarm& alarm, std::uint64_t ticket,
                             const stoppage& stop);

/// Does so if the alarm has rung under that ticket.
void throw_if_stopped(const char* operation, stop_alarm& alarm, std::uint64_t ticket);

bool was_thrown(stop_alarm& alarm, std::uint64_t ticket);

/// For a call that has waited in order to hand results to the host. They may come of a call that
/// found a population stopped, and had already returned. If so, this throws in its place.
void throw_for_skipped_calls(const call& caller);

}  // namespace detail
LANEWISE_END_NAMESPACE
