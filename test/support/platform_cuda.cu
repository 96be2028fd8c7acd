#include <cuda/std/chrono>
#include <stdexcept>

#include "support/platform.hpp"

namespace support {
namespace {

__global__ void spin(int milliseconds) {
  using clock = cuda::std::chrono::system_clock;
  const auto end = clock::now() + cuda::std::chrono::milliseconds(milliseconds);
  while (clock::now() < end) {
  }
}

}  // namespace

std::string why_unusable() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status == cudaSuccess ? "" : std::string("no GPU: ") + cudaGetErrorString(status);
}

void forbid(const std::byte* /*first*/, std::size_t /*bytes*/) {}
void allow(const std::byte* /*first*/, std::size_t /*bytes*/) {}

bool is_on_the_device(const void* pointer) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

bool takes_cpu_paths() { return false; }

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&free, &total) != cudaSuccess) {
    throw std::runtime_error("cannot ask for the free memory");
  }
  return free;
}

stream::stream() {
  if (cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking) != cudaSuccess) {
    throw std::runtime_error("cannot create a stream");
  }
}

stream::~stream() { cudaStreamDestroy(handle_); }

void stream::delay(int milliseconds) const { spin<<<1, 1, 0, handle_>>>(milliseconds); }

}  // namespace support
