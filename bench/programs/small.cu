// Small arrays, where the cost of a call counts for more than the speed of memory.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>

#include "support/sums.hpp"

namespace bench {
namespace {

/// Thrust calls `cudaMalloc`, which is several times as fast while another small allocation keeps
/// a page mapped. Programs meet both states, so both are timed.
std::vector<contender> thrust_in_both_states(const std::function<void()>& run, const checker& check,
                                             double goal) {
  const auto other = std::make_shared<thrust::device_vector<char>>();
  const auto free_all = [=] {
    *other = thrust::device_vector<char>();
    lanewise::trim_memory();
  };
  return {{"thrust", run, check, goal, 0, free_all},
          {"thrust-warm", run, check, peer_goal, 0, [=] { other->resize(1); }}};
}

trial small_exact_sum_trial(std::size_t size) {
  const auto numbers = span_at<float>(arena(0), size);
  const auto total = std::make_shared<float>();
  const checker check = sums<float>(numbers, [=] { return std::exchange(*total, 0.0F); });
  return {size * sizeof(float),
          {"lanewise", [=] { *total = numbers.exact_sum(); }, check},
          thrust_in_both_states([=] { *total = thrust::reduce(numbers.begin(), numbers.end()); },
                                check, 4)};
}

trial small_reduce_trial(std::size_t size) {
  const auto numbers = span_at<float>(arena(0), size);
  const auto total = std::make_shared<float>();
  const checker check = sums<float>(numbers, [=] { return std::exchange(*total, 0.0F); });
  const device_sum<float> on_device;
  const auto sum = cub_sum(numbers, on_device);
  const auto to_pageable = [=] {
    sum();
    require(cudaMemcpyAsync(total.get(), on_device.array->data(), sizeof(float),
                            cudaMemcpyDeviceToHost));
    require(cudaStreamSynchronize(nullptr));
  };
  const auto to_pinned = [=] {
    sum();
    *total = *static_cast<const float*>(copy_and_wait(on_device.array->data(), sizeof(float)));
  };
  std::vector<contender> others = thrust_in_both_states(
      [=] { *total = thrust::reduce(numbers.begin(), numbers.end()); }, check, 6);
  others.push_back({"cub", to_pageable, check, 1.5});
  others.push_back({"cub-pinned", to_pinned, check, 1.5});
  return {size * sizeof(float), {"lanewise", [=] { *total = numbers.reduce(); }, check}, others};
}

trial small_reverse_trial(std::size_t size) {
  const auto numbers = span_at<float>(arena(0), size);
  const checker check = reverses(arena(0), arena(0), {sizeof(float), size});
  const auto peer = [=] {
    thrust::reverse(thrust::cuda::par_nosync, numbers.begin(), numbers.end());
  };
  return {2 * size * sizeof(float),
          {"lanewise", [=] { numbers.reverse_in_place(); }, check},
          {{"thrust", peer, check, 1}}};
}

trial make_trial(std::size_t size) {
  const auto made = std::make_shared<std::size_t>();
  const checker check = [=](const std::function<void()>& run) {
    run();
    return std::exchange(*made, 0) == size;
  };
  return {
      0,
      {"lanewise", [=] { *made = lanewise::device_array<float>(size, lanewise::no_init).size(); },
       check},
      thrust_in_both_states([=] { *made = thrust::device_vector<float>(size).size(); }, check, 30)};
}

}  // namespace

void add_small_cases() {
  for (const auto& [name, make] : {std::pair{"small/reduce", &small_reduce_trial},
                                   std::pair{"small/exact_sum", &small_exact_sum_trial},
                                   std::pair{"small/reverse_in_place", &small_reverse_trial},
                                   std::pair{"small/make", &make_trial}}) {
    for (int power = 10; power <= 22; power += 2) {
      add_case(name + ("/2^" + std::to_string(power)), time_per_call,
               [power, make = make] { return make(std::size_t{1} << power); });
    }
  }
}

}  // namespace bench
