// What every reduction needs around its kernel: scratch, stream order and a place for the result.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/reduce_job.hpp>
#include <lanewise/detail/tuning.hpp>
#include <vector>

#include "backend/scratch.hpp"
#include "kernels/kernels.hpp"
#include "operation.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void start(const call& caller, const reduction& job, const scratch_lease& scratch, void* result) {
  job.launch(job.context, caller,
             {job.input.data, job.input.size, scratch.partials(), scratch.arrivals(), result});
}

/// Calls `visit(reduction, place)` with the place of each result among `results`.
template <class Visit>
void for_each_result(list<const reduction> reductions, std::byte* results, Visit visit) {
  for (const reduction& job : reductions) {
    results += distance_to(results, static_cast<int>(job.value_alignment));
    visit(job, results);
    results += job.value_bytes;
  }
}

/// Fills a result's place before the launch. A result of the same bits only takes the slower wait.
constexpr int unwritten = 0xa5;

bool has_arrived(const reduction& job, const volatile std::byte* place) {
  return std::any_of(place, place + job.value_bytes,
                     [](std::byte value) { return value != std::byte{unwritten}; });
}

/// Whether every result was seen to arrive within a short while. A kernel writes its result last of
/// all, so by then it has finished with its input and its scratch.
bool watch_results(list<const reduction> reductions, std::byte* results) {
  using clock = std::chrono::steady_clock;
  const auto deadline = clock::now() + std::chrono::microseconds(tuning::result_watch_microseconds);
  bool all_arrived = true;
  for_each_result(reductions, results, [&](const reduction& job, const std::byte* place) {
    all_arrived = all_arrived && job.is_one_store;
    while (all_arrived && !has_arrived(job, place)) {
      all_arrived = clock::now() < deadline;
    }
  });
  std::atomic_thread_fence(std::memory_order_acquire);
  return all_arrived;
}

}  // namespace

void reduce_to_host(const char* operation, list<const reduction> reductions, wait_for until) {
  std::vector<range> inputs;
  for (const reduction& job : reductions) {
    inputs.push_back(job.input);
  }
  const operation_scope scope(operation, inputs[0].home.stream, {}, inputs);
  scope.require_can_wait();
  if (inputs[0].size == 0) {
    wait(scope.caller());
    return;
  }

  // The kernels write straight to host memory, which saves the latency of a copy.
  scratch_lease scratch(scope.caller(), scope.device());
  std::byte* const results = scratch.results();
  try {
    scope.run([&] {
      for_each_result(reductions, results, [&](const reduction& job, std::byte* place) {
        std::memset(place, unwritten, job.value_bytes);
        start(scope.caller(), job, scratch, place);
      });
    });
  } catch (...) {
    wait(scope.caller());  // Or a later call could take a late result for its own.
    throw;
  }
  if (until == wait_for::stream || !watch_results(reductions, results)) {
    wait(scope.caller());
  }
  scratch.mark_finished();
  for_each_result(reductions, results, [](const reduction& job, const std::byte* place) {
    std::memcpy(job.value, place, job.value_bytes);
  });
}

void reduce_to_device(target result, const reduction& job) {
  constexpr const char* operation = "reduce_into";
  result.owner = nullptr;  // A container of another size is a mistake, and must not lose its data.
  overwrite(operation, stream_into(operation, result, job.input), {&result, 1}, 1, {&job.input, 1},
            overlap::none, [&](const operation_scope& scope) {
              if (job.input.size == 0) {
                launch_fill(scope.caller(), result.data, {1, job.value_bytes},
                            static_cast<const std::byte*>(job.value));
              } else {
                start(scope.caller(), job, scratch_lease(scope.caller(), scope.device()),
                      result.data);
              }
            });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
