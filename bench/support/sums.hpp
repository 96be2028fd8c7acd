// Random numbers to add up, their true sum, and CUB's way to get it.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <memory>

#include "support/gpu.hpp"
#include "support/sweep.hpp"

namespace bench {

/// Any bits for an integer of up to 32, so that sums need 64. From 0 to 1 for the other numbers,
/// so that a lost element shows.
template <class T>
struct random_number {
  __host__ __device__ T operator()(std::size_t i) const {
    if constexpr (std::is_same_v<T, bool>) {
      return random_bits(i) % 2 == 0;
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(random_bits(i) >> 32);
    } else {
      return static_cast<T>(static_cast<float>(random_bits(i) >> 40) * 0x1p-24F);
    }
  }
};

template <class T>
using sum_of = decltype(lanewise::device_span<T>().reduce());

template <class T, class To>
struct widen {
  __host__ __device__ To operator()(const T& number) const {
    return static_cast<To>(static_cast<sum_of<T>>(number));
  }
};

/// Checks that a run leaves the sum of `numbers` where `result` finds it.
template <class T>
checker sums(lanewise::device_span<T> numbers, std::function<sum_of<T>()> result) {
  return [=](const std::function<void()>& run) {
    using exact = std::conditional_t<std::is_integral_v<T>, sum_of<T>, double>;
    thrust::tabulate(thrust::device, numbers.begin(), numbers.end(), random_number<T>{});
    const exact expected =
        thrust::transform_reduce(thrust::device, numbers.begin(), numbers.end(), widen<T, exact>{},
                                 exact{}, cuda::std::plus<>{});
    run();
    if constexpr (std::is_integral_v<T>) {
      return result() == expected;
    } else {
      return std::abs(result() - expected) <= 1e-5 * expected;
    }
  };
}

/// A sum in device memory, which reads as zero once it has been looked at.
template <class T>
struct device_sum {
  std::shared_ptr<lanewise::device_array<sum_of<T>>> array =
      std::make_shared<lanewise::device_array<sum_of<T>>>(1);

  sum_of<T> operator()() const {
    const sum_of<T> value = array->get(0);
    array->fill(0);
    return value;
  }
};

/// A CUB call with its scratch ready.
template <class Call>
std::function<void()> with_scratch(Call call) {
  std::size_t bytes = 0;
  call(nullptr, bytes);
  const auto scratch = std::make_shared<lanewise::device_array<std::byte>>(bytes);
  return [=]() mutable { call(scratch->data(), bytes); };
}

/// The fastest way for a peer's result to reach the host: a copy to pinned memory, and a wait.
/// The result takes 64 bytes at most.
inline const void* copy_and_wait(const void* result, std::size_t bytes) {
  static void* const pinned = [] {
    void* memory = nullptr;
    require(cudaMallocHost(&memory, 64));
    return memory;
  }();
  require(cudaMemcpyAsync(pinned, result, bytes, cudaMemcpyDeviceToHost));
  require(cudaStreamSynchronize(nullptr));
  return pinned;
}

/// `cub::DeviceReduce` with its scratch ready.
template <class T>
std::function<void()> cub_sum(lanewise::device_span<T> numbers, device_sum<T> result) {
  const auto reduce = [=](void* scratch, std::size_t& scratch_bytes) {
    with_count<T>(numbers.size(), [&](auto size) {
      if constexpr (std::is_arithmetic_v<T>) {
        require(cub::DeviceReduce::Sum(scratch, scratch_bytes, numbers.data(), result.array->data(),
                                       size));
      } else {
        require(cub::DeviceReduce::TransformReduce(scratch, scratch_bytes, numbers.data(),
                                                   result.array->data(), size, cuda::std::plus<>{},
                                                   widen<T, float>{}, 0.0F));
      }
    });
  };
  return with_scratch(reduce);
}

template <class T>
contender cub_contender(const char* name, lanewise::device_span<T> numbers, double goal) {
  const device_sum<T> result;
  return {name, cub_sum(numbers, result), sums<T>(numbers, result), goal};
}

/// The yardstick of every reduction: CUB's sum of as many bytes of aligned floats.
inline contender cub_float(std::size_t bytes, double goal) {
  return yardstick(
      cub_contender("cub-float", span_at<float>(arena(3), bytes / sizeof(float)), goal));
}

}  // namespace bench
