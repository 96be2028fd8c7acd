// What every reduction needs around its kernel: scratch, stream order and a place for the result.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <lanewise/detail/reduce_job.hpp>
#include <lanewise/detail/tuning.hpp>

#include "backend/scratch.hpp"
#include "kernels/kernels.hpp"
#include "operation.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void start(const call& caller, const reduction& job, const scratch_lease& scratch, void* result) {
  job.launch(caller, {job.inputs, {scratch.partials(), scratch.counters(), result}});
}

/// Fills a result's place before the launch. A result of the same bits only takes the slower wait.
constexpr int unwritten = 0xa5;

bool has_arrived(const volatile std::byte* part, std::size_t bytes) {
  return std::any_of(part, part + bytes,
                     [](std::byte value) { return value != std::byte{unwritten}; });
}

/// Whether every part of the result was seen to arrive within a short while. A kernel writes its
/// result last of all, so by then it has finished with its input and its scratch.
bool watch_result(const reduction& job, const std::byte* result) {
  using clock = std::chrono::steady_clock;
  const auto deadline = clock::now() + std::chrono::microseconds(tuning::result_watch_microseconds);
  for (std::size_t done = 0; done < job.value_bytes; done += job.part_bytes) {
    while (!has_arrived(result + done, job.part_bytes)) {
      if (clock::now() >= deadline) {
        return false;
      }
    }
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

}  // namespace

void reduce_to_host(const char* operation, const reduction& job, wait_for until) {
  const profiler_range named(operation);
  const operation_scope scope(operation, job.inputs[0].home.stream, {}, job.inputs);
  scope.require_can_wait();
  if (job.inputs[0].size == 0) {
    wait(scope.caller());
    return;
  }

  // The kernels write straight to host memory, which saves the latency of a copy.
  scratch_lease scratch(scope.caller(), scope.device());
  std::byte* const result = scratch.results();
  std::memset(result, unwritten, job.value_bytes);
  try {
    scope.run([&] { start(scope.caller(), job, scratch, result); });
  } catch (...) {
    wait(scope.caller());  // Or a later call could take a late result for its own.
    throw;
  }
  if (until == wait_for::stream || job.part_bytes == 0 || !watch_result(job, result)) {
    wait(scope.caller());
  }
  scratch.mark_finished();
  std::memcpy(job.value, result, job.value_bytes);
}

void reduce_to_device(target result, const reduction& job) {
  constexpr const char* operation = "reduce_into";
  result.owner = nullptr;  // A container of another size is a mistake, and must not lose its data.
  overwrite(operation, stream_into(operation, result, job.inputs[0]), {&result, 1}, 1, job.inputs,
            overlap::none, [&](const operation_scope& scope, list<const range> written) {
              if (job.inputs[0].size == 0) {
                launch_fill(scope.caller(), written, {&job.value, 1});
              } else if (job.inputs[0].size <= tuning::reduce_least_tile_rows) {
                job.launch(scope.caller(), {job.inputs, {nullptr, nullptr, result.data}});
              } else {
                start(scope.caller(), job, scratch_lease(scope.caller(), scope.device()),
                      result.data);
              }
            });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
