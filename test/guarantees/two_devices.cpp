// An array stays on its device, whichever one is current. Skipped without a second GPU.
#include <cstdio>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <vector>

#include "support/platform.hpp"

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count < 2) {
    std::puts("skipped: fewer than two GPUs");
    return support::skip_status;
  }

  bool right = false;
  {
    lanewise::device_array<int> array{1, 2, 3};
    cudaSetDevice(1);
    array.resize(4);
    array.reverse_in_place();
    right = array.to_host() == std::vector<int>{0, 3, 2, 1} && array.reduce() == 6;
  }
  // The other card reaches a container's memory if that came from `cudaMalloc`.
  int can_reach = 0;
  cudaDeviceCanAccessPeer(&can_reach, 1, 0);
  if (can_reach != 0) {
    cudaSetDevice(0);
    const lanewise::device_array<int> array({1, 2, 3}, {}, lanewise::cuda_malloc_resource());
    cudaSetDevice(1);
    cudaDeviceEnablePeerAccess(0, 0);
    right = right && lanewise::reduce(thrust::device, array.begin(), array.end()) == 6;
  }
  int current = 0;
  cudaGetDevice(&current);
  return right && current == 1 ? 0 : 1;
}
