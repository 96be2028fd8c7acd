#include <nvtx3/nvToolsExt.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <stdexcept>

#include "support/gpu.hpp"

namespace bench {
namespace {

/// Where a byte of a pattern lies, and its value.
struct placed_byte {
  std::size_t offset;
  std::byte value;
};

__device__ placed_byte byte_of(const pattern& contents, std::size_t number) {
  const std::size_t i = number / contents.element_bytes;
  const std::size_t within = number % contents.element_bytes;
  const std::size_t origin = contents.origins != nullptr ? contents.origins[i] : i;
  const std::size_t element = contents.first + static_cast<std::int64_t>(origin) * contents.step;
  return {(contents.is_scattered ? origin : i) * contents.pitch + within,
          static_cast<std::byte>(random_bits(element * contents.element_bytes + within))};
}

struct write_byte {
  std::byte* destination;
  pattern contents;

  __device__ void operator()(std::size_t i) const {
    const auto [offset, value] = byte_of(contents, i);
    destination[offset] = value;
  }
};

struct check_byte {
  const std::byte* address;
  pattern contents;
  bool* all_right;

  __device__ void operator()(std::size_t i) const {
    if (const auto [offset, value] = byte_of(contents, i); address[offset] != value) {
      *all_right = false;
    }
  }
};

__global__ void hold_stream(long long cycles) {
  for (const long long end = clock64() + cycles; clock64() < end;) {
  }
}

template <class Body>
void for_each_byte(pattern contents, Body body) {
  thrust::for_each_n(thrust::cuda::par_nosync, thrust::counting_iterator<std::size_t>(0),
                     contents.size * contents.element_bytes, body);
}

std::array<lanewise::device_array<std::byte>, 4>& arenas() {
  static std::array<lanewise::device_array<std::byte>, 4> areas;
  return areas;
}

cudaEvent_t make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event));
  return event;
}

/// The seconds between two events around `calls` calls.
double between_events(const std::function<void()>& run, int calls) {
  static cudaEvent_t start = make_event();
  static cudaEvent_t stop = make_event();
  run();  // Keeps the GPU busy while the next call is launched, and leaves the cache as it would.
  require(cudaEventRecord(start));
  for (int call = 0; call < calls; ++call) {
    run();
  }
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds / 1e3;
}

double on_the_host(const std::function<void()>& run, int calls) {
  run();
  require(cudaDeviceSynchronize());
  const double seconds = wall_time([&] {
    for (int call = 0; call < calls; ++call) {
      run();
    }
    require(cudaDeviceSynchronize());
  });
  return seconds / calls;
}

}  // namespace

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

std::size_t card_bytes() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  require(cudaMemGetInfo(&free_bytes, &total_bytes));
  return total_bytes;
}

std::byte* arena(int index, std::size_t offset) { return arenas().at(index).data() + offset; }

void size_arenas(std::size_t bytes) {
  for (auto& area : arenas()) {
    area = {};
    area.resize(bytes / 2 * 3 + (1 << 20), lanewise::no_init);
  }
}

void write(std::byte* destination, pattern contents) {
  for_each_byte(contents, write_byte{destination, contents});
}

bool holds(const std::byte* address, pattern contents) {
  lanewise::device_array<bool> all_right{true};
  for_each_byte(contents, check_byte{address, contents, all_right.data()});
  return all_right.get(0);
}

void poison(std::byte* destination, std::size_t bytes) {
  require(cudaMemsetAsync(destination, 0xcd, bytes));
}

checker reverses(std::byte* destination, std::byte* source, pattern contents) {
  return [=](const std::function<void()>& run) {
    poison(destination, contents.size * contents.element_bytes);
    write(source, contents);
    run();
    return holds(destination, contents.reversed());
  };
}

contender plain_copy(std::size_t bytes, double goal) {
  std::byte* const source = arena(0);
  std::byte* const destination = arena(1);
  return yardstick(
      {"copy",
       [=] { require(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToDevice)); },
       [=](const std::function<void()>& run) {
         write(source, {1, bytes});
         poison(destination, bytes);
         run();
         return holds(destination, {1, bytes});
       },
       goal});
}

double event_time(const std::function<void()>& run) { return between_events(run, 1); }

double time_with_waits(const std::function<void()>& run) { return on_the_host(run, 10); }

double queued_time(const std::function<void()>& run) {
  constexpr int calls = 50;
  hold_stream<<<1, 1>>>(2'000'000);  // A millisecond.
  return between_events(run, calls) / calls;
}

double time_per_call(const std::function<void()>& run) { return on_the_host(run, 100); }

void run_named(const std::string& name, const std::function<void()>& run) {
  nvtxRangePushA("profiled");
  nvtxRangePushA(name.c_str());
  run();
  nvtxRangePop();
  nvtxRangePop();
}

std::string add_cases() {
  size_arenas(gibibyte);  // With no GPU, this gives lanewise's explanation.
  add_copy_cases();
  add_reverse_cases();
  add_interleave_cases();
  add_record_cases();
  add_segment_cases();
  add_gather_cases();
  add_selection_cases();
  add_sort_cases();
  add_slide_cases();
  add_set_cases();
  add_snapshot_cases();
  add_transform_cases();
  add_sum_cases();
  add_reduction_cases();
  add_several_sum_cases();
  add_segment_sum_cases();
  add_scan_cases();
  add_deposit_cases();
  add_population_cases();
  add_ragged_cases();
  add_neighbour_cases();
  add_small_cases();
  add_drop_in_cases();
  add_drop_in_call_cases();
  add_plasma_cases();
#if defined(BENCH_HAS_MPI)
  add_melt_cases();
#endif
  add_textbook_cases();
  add_scaling_cases();

  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, 0));
  using std::to_string;
  return std::string(card.name) + ", CUDA " + to_string(CUDART_VERSION / 1000) + "." +
         to_string(CUDART_VERSION % 1000 / 10) + ", " + thrust_release();
}

}  // namespace bench
