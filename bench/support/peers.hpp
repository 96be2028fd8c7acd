// The general ways of Thrust and CUB to do a job on each element.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_transform.cuh>

#include "support/gpu.hpp"

namespace bench {

using unchanged = cuda::std::identity;

template <class Body>
contender thrust_loop(std::size_t size, Body body, const checker& check,
                      const char* name = "thrust") {
  return {name,
          [=] {
            thrust::for_each_n(thrust::cuda::par_nosync, thrust::counting_iterator<std::size_t>(0),
                               size, body);
          },
          check, peer_goal};
}

template <class T, class Function, class... Inputs>
contender cub_transform(const checker& check, lanewise::device_span<T> target, Function function,
                        Inputs... inputs) {
  const auto transform = [=](auto count) {
    require(cub::DeviceTransform::Transform(cuda::std::tuple(inputs...), target.data(), count,
                                            function));
  };
  return {"cub", [=] { with_count<T>(target.size(), transform); }, check, peer_goal};
}

}  // namespace bench
