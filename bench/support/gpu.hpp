// What the GPU cases share: memory, random data, checks and timers. All run on the default stream.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <lanewise/lanewise.hpp>
#include <numeric>
#include <string>

#include "support/elements.hpp"
#include "support/harness.hpp"

namespace bench {

void require(cudaError_t status);

std::size_t card_bytes();

/// One of four areas, from `offset` bytes in. Each holds an array of the case, and half as much
/// again.
std::byte* arena(int index, std::size_t offset = 0);

/// Makes the arenas fit arrays of `bytes`. They start out fit for 1 GiB.
void size_arenas(std::size_t bytes);

/// Calls `use(size)` with an `int` where that holds it, which gives CUB its fastest kernels.
template <class T, class Use>
void with_count(std::size_t size, Use use) {
  if constexpr (sizeof(T) <= 2) {  // Wider ones never come to so many.
    if (size > INT_MAX) {
      use(static_cast<std::int64_t>(size));
      return;
    }
  }
  use(static_cast<int>(size));
}

template <class T>
lanewise::device_span<T> span_at(std::byte* address, std::size_t size) {
  return {reinterpret_cast<T*>(address), size};
}

/// Says which element of one long random sequence stands at each place: `first + i * step`.
struct pattern {
  std::size_t element_bytes;
  std::size_t size;
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::size_t pitch = element_bytes;
  const std::uint32_t* origins = nullptr;  ///< If given, `origins[i]` stands for `i`.
  bool is_scattered = false;               ///< And element `i` lies at place `origins[i]`.

  [[nodiscard]] pattern reversed() const {
    return {element_bytes, size, first + static_cast<std::int64_t>(size - 1) * step, -step};
  }
};

void write(std::byte* destination, pattern contents);
bool holds(const std::byte* address, pattern contents);
void poison(std::byte* destination, std::size_t bytes);

using checker = decltype(contender::check);

/// Checks that a run writes `source` backwards to `destination`, which may be the same.
checker reverses(std::byte* destination, std::byte* source, pattern contents);

/// `cudaMemcpyAsync` of `bytes` between aligned addresses.
contender plain_copy(std::size_t bytes, double goal);

/// The GPU's time for one call, between two events, straight after another call.
double event_time(const std::function<void()>& run);

/// The host's time a call over many queued calls, up to the end of their work on the GPU.
double time_per_call(const std::function<void()>& run);

/// The same over ten calls, for large arrays and calls that wait for a result.
double time_with_waits(const std::function<void()>& run);

/// The GPU's time a call, over many calls that were all queued before the first began.
double queued_time(const std::function<void()>& run);

void add_copy_cases();
void add_reverse_cases();
void add_record_cases();
void add_segment_cases();
void add_gather_cases();
void add_selection_cases();
void add_sort_cases();
void add_slide_cases();
void add_set_cases();
void add_snapshot_cases();
void add_transform_cases();
void add_interleave_cases();
void add_sum_cases();
void add_reduction_cases();
void add_segment_sum_cases();
void add_scan_cases();
void add_deposit_cases();
void add_population_cases();
void add_several_sum_cases();
void add_scaling_cases();
void add_ragged_cases();
void add_neighbour_cases();
void add_melt_cases();  ///< Only where there is MPI.
void add_small_cases();
void add_drop_in_cases();
void add_drop_in_call_cases();
void add_plasma_cases();
void add_textbook_cases();

}  // namespace bench
