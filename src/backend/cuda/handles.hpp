// CUDA's handles, released when they go out of scope.
#pragma once

#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/cuda_check.hpp>
#include <memory>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// For clean-up that cannot throw. It fails only once the context is lost or shutting down.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
  }
}

template <auto Release>
struct release_with {
  template <class Handle>
  void operator()(Handle handle) const noexcept {
    ignore(Release(handle));
  }
};

using unique_event = std::unique_ptr<CUevent_st, release_with<cudaEventDestroy>>;
using unique_device_memory = std::unique_ptr<void, release_with<cudaFree>>;
using unique_pinned_memory = std::unique_ptr<void, release_with<cudaFreeHost>>;

inline unique_event make_event(const char* operation) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), operation, "cudaEventCreate");
  return unique_event(event);
}

/// The capture that a stream is part of.
struct capture {
  cudaGraph_t graph = nullptr;  ///< Null if there is none.
  unsigned long long id = 0;
};

capture capture_of(const char* operation, cudaStream_t stream);

/// Calls `release(held)` once the graph, its clones and their instances are gone, or at once if
/// this fails. `release` must make no CUDA call. Unlike a memory node, this allows cloning the
/// graph.
cudaError_t tie_to_graph(cudaGraph_t graph, void* held, cudaHostFn_t release);

}  // namespace detail
LANEWISE_END_NAMESPACE
