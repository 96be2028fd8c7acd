// What every reduction needs around its kernel: scratch, stream order and a place for the result.
#include <cstring>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/reduce_job.hpp>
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

}  // namespace

void reduce_to_host(const char* operation, list<const reduction> reductions) {
  std::vector<range> inputs;
  for (const reduction& job : reductions) {
    inputs.push_back(job.input);
  }
  const operation_scope scope(operation, inputs[0].home.stream, {}, inputs);
  scope.require_can_wait();
  if (inputs[0].size == 0) {
    return;
  }

  // The kernels write straight to host memory, which saves the latency of a copy.
  scratch_lease scratch(scope.caller(), scope.device());
  std::byte* const results = scratch.results();
  scope.run([&] {
    for_each_result(reductions, results, [&](const reduction& job, std::byte* place) {
      start(scope.caller(), job, scratch, place);
    });
  });
  scratch.wait();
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
