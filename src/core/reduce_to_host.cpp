// What a reduction needs around its kernel: scratch, stream order, and a place on the host for the
// result.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <lanewise/detail/abi/reduce_job.hpp>

#include "backend/scratch.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Watching for a result to arrive saves 2 microseconds over waiting for the stream. After this
/// long that no longer counts, and CUDA's wait takes over, which can yield the core and report
/// errors.
constexpr int result_watch_microseconds = 1000;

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
  const auto deadline = clock::now() + std::chrono::microseconds(result_watch_microseconds);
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

reduce_memory reduce_job::memory(std::size_t block_count, std::size_t bytes_per_block) const {
  if (block_count == 1) {
    return {nullptr, nullptr, result};
  }
  const scratch borrowed = lease->reserve(block_count * bytes_per_block);
  return {borrowed.data, borrowed.counters, result};
}

void reduce_to_host(const char* operation, const reduction& job, wait_for until) {
  const profiler_range named(operation);
  const call_frame frame(operation, job.inputs[0].where.stream, {}, job.inputs);
  frame.require_can_wait();
  if (job.inputs[0].size == 0) {
    wait(frame.caller());
    return;
  }

  // The kernels write straight to host memory, which saves the latency of a copy.
  const pinned_lease pinned(frame.caller(), job.value_bytes);
  scratch_lease lease(frame.caller());
  std::byte* const result = pinned.data();
  std::memset(result, unwritten, job.value_bytes);
  try {
    frame.run([&] { job.launch(frame.caller(), {job.inputs, result, &lease}); });
  } catch (...) {
    wait(frame.caller());  // Or a later call could take a late result for its own.
    throw;
  }
  const bool may_watch =
      until == wait_for::results && job.part_bytes > 0 && shares_managed_memory(frame.caller());
  if (!may_watch || !watch_result(job, result)) {
    wait(frame.caller());
  }
  lease.mark_finished();
  std::memcpy(job.value, result, job.value_bytes);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
