#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <stdexcept>

#include "gpu.hpp"

namespace bench {
namespace {

__device__ std::byte byte_at(pattern contents, std::size_t offset) {
  const auto index = static_cast<std::int64_t>(offset / contents.element_bytes);
  const auto origin = static_cast<std::size_t>(contents.first + index * contents.step);
  return static_cast<std::byte>(
      random_bits(origin * contents.element_bytes + offset % contents.element_bytes));
}

struct write_byte {
  std::byte* destination;
  pattern contents;

  __device__ void operator()(std::size_t i) const { destination[i] = byte_at(contents, i); }
};

struct check_byte {
  const std::byte* address;
  pattern contents;
  bool* all_right;

  __device__ void operator()(std::size_t i) const {
    if (address[i] != byte_at(contents, i)) {
      *all_right = false;
    }
  }
};

template <class Body>
void for_each_byte(pattern contents, Body body) {
  thrust::for_each_n(thrust::cuda::par_nosync, thrust::counting_iterator<std::size_t>(0),
                     contents.size * contents.element_bytes, body);
}

cudaEvent_t make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event));
  return event;
}

}  // namespace

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

std::byte* arena(int index, std::size_t offset) {
  static std::array<lanewise::device_array<std::byte>, 4> areas;
  auto& area = areas.at(index);
  area.resize(gibibyte + (1 << 20), lanewise::no_init);
  return area.data() + offset;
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
  return {"copy",
          [=] { require(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToDevice)); },
          [=](const std::function<void()>& run) {
            write(source, {1, bytes});
            poison(destination, bytes);
            run();
            return holds(destination, {1, bytes});
          },
          goal};
}

double event_time(const std::function<void()>& run) {
  static cudaEvent_t start = make_event();
  static cudaEvent_t stop = make_event();
  run();  // Keeps the GPU busy while the next call is launched, and leaves the cache as it would.
  require(cudaEventRecord(start));
  run();
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds / 1e3;
}

double time_per_call(const std::function<void()>& run) {
  constexpr int calls = 100;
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

std::string add_rows() {
  add_reverse_rows();
  add_interleave_rows();
  add_sum_rows();
  add_small_rows();
  add_drop_in_rows();

  arena(0);  // With no GPU, this gives lanewise's explanation.
  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, 0));
  using std::to_string;
  return std::string(card.name) + ", CUDA " + to_string(CUDART_VERSION / 1000) + "." +
         to_string(CUDART_VERSION % 1000 / 10) + ", Thrust " + to_string(THRUST_MAJOR_VERSION) +
         "." + to_string(THRUST_MINOR_VERSION) + "." + to_string(THRUST_SUBMINOR_VERSION);
}

}  // namespace bench
