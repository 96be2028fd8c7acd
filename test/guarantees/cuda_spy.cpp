#include "guarantees/cuda_spy.hpp"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdlib>

using guarantees::spy;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaFree) __real_cudaFree;
decltype(cudaHostAlloc) __real_cudaHostAlloc;
decltype(cudaFreeHost) __real_cudaFreeHost;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
decltype(cudaStreamWaitEvent) __real_cudaStreamWaitEvent;
decltype(cudaStreamSynchronize) __real_cudaStreamSynchronize;
decltype(cudaEventQuery) __real_cudaEventQuery;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;

cudaError_t __wrap_cudaMalloc(void** memory, std::size_t bytes) {
  ++spy.allocator_calls;
  return __real_cudaMalloc(memory, bytes);
}

cudaError_t __wrap_cudaFree(void* memory) {
  ++spy.allocator_calls;
  return __real_cudaFree(memory);
}

cudaError_t __wrap_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags) {
  ++spy.allocator_calls;
  ++spy.pinned_blocks;
  return __real_cudaHostAlloc(memory, bytes, flags);
}

cudaError_t __wrap_cudaFreeHost(void* memory) {
  ++spy.allocator_calls;
  --spy.pinned_blocks;
  return __real_cudaFreeHost(memory);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  return spy.launches_left-- <= 0 ? cudaErrorMemoryAllocation
                                  : __real_cudaLaunchKernelExC(config, kernel, arguments);
}

cudaError_t __wrap_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return spy.drops_stream_order ? cudaSuccess : __real_cudaStreamWaitEvent(stream, event, flags);
}

cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  ++spy.stream_waits;
  return __real_cudaStreamSynchronize(stream);
}

cudaError_t __wrap_cudaEventQuery(cudaEvent_t event) {
  ++spy.event_queries;
  return __real_cudaEventQuery(event);
}

/// LANEWISE_TEST_NO_POOLS makes the card pass for one that has no memory pools.
cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if ((attribute == cudaDevAttrMemoryPoolsSupported &&
       std::getenv("LANEWISE_TEST_NO_POOLS") != nullptr) ||
      (attribute == cudaDevAttrConcurrentManagedAccess && spy.hides_managed_sharing)) {
    *value = 0;
    return cudaSuccess;
  }
  return __real_cudaDeviceGetAttribute(value, attribute, device);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
