// What a reduction needs around its kernel: scratch, stream order, and a place on the host for the
// result.
#include <lanewise/detail/abi/reduce_job.hpp>

#include "backend/alarms.hpp"
#include "core/call_frame.hpp"
#include "core/host_result.hpp"
#include "core/reduce_scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

reduce_memory reduce_job::memory(std::size_t block_count, std::size_t bytes_per_block) const {
  if (block_count == 1) {
    return {nullptr, nullptr, result};
  }
  const loan& borrowed = scratch->at_least(block_count * bytes_per_block);
  return {borrowed.data(), borrowed.counters(), result};
}

void reduce_to_host(const char* operation, const reduction& job, wait_for until) {
  const profiler_range named(operation);
  const call_frame frame(operation, job.inputs[0].where.stream, {}, job.inputs);
  frame.require_can_wait();
  if (job.inputs[0].size == 0) {
    wait(frame.caller());
    return;
  }

  host_result result(frame.caller(), job.value_bytes);
  reduce_scratch scratch(frame);
  frame.run([&] { job.launch(frame.caller(), {job.inputs, result.data(), &scratch}); });
  result.read(job.value, until == wait_for::results ? job.part_bytes : 0);
  scratch.mark_finished();  // A kernel writes its result last of all.
  throw_for_skipped_calls(frame.caller());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
