#include "backend/memory.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <lanewise/errors.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "backend/cuda/capture.hpp"
#include "backend/cuda/context.hpp"
#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Leaves `block` to `trim_memory()` if freeing it on the call's stream would touch a capture.
bool defer_if_captured(const call& caller, context& home, void* block, memory_kind kind) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t answer = cudaStreamIsCapturing(caller.stream, &status);
  ignore(answer, "the legacy stream fails so while a blocking stream is being captured");
  if (status == cudaStreamCaptureStatusNone && answer != cudaErrorStreamCaptureImplicit) {
    return false;
  }
  const auto graph_token = std::make_shared<char>();
  if (answer == cudaSuccess && status == cudaStreamCaptureStatusActive) {
    keep_with_graph(caller.operation, capture_of(caller.operation, caller.stream).graph,
                    graph_token);
  }
  home.deferred_frees.put({block, kind, graph_token});
  return true;
}

/// CUDA's allocators, with any alignment and the library's exceptions.
template <memory_kind Wanted>
class cuda_resource final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref stream) override {
    const call caller{"allocate", stream};
    const std::size_t slack = alignment > least_alignment ? alignment : 0;
    void* block = nullptr;
    const cudaError_t status = bytes > std::size_t{PTRDIFF_MAX}
                                   ? cudaErrorMemoryAllocation
                                   : obtain(caller, &block, bytes + slack);
    if (status == cudaErrorMemoryAllocation) {
      ignore(status, "the exception reports it");
      fail<out_of_memory>(caller.operation, "no room for ", bytes, " bytes ",
                          Wanted == memory_kind::pinned ? "of pinned memory" : "on the device");
    }
    check(status, caller.operation, "allocation");
    if (slack == 0) {
      return block;
    }

    void* aligned = block;
    std::size_t room = bytes + slack;
    std::align(alignment, bytes, aligned, room);
    const std::scoped_lock lock(mutex_);
    blocks_[aligned] = block;
    return aligned;
  }

  void deallocate(void* pointer, std::size_t /*bytes*/, std::size_t alignment,
                  stream_ref stream) override {
    if (alignment > least_alignment) {
      const std::scoped_lock lock(mutex_);
      pointer = blocks_.extract(pointer).mapped();
    }
    try {
      release({"deallocate", stream}, pointer);
    } catch (...) {  // NOLINT(bugprone-empty-catch): this must not throw, and the context is lost.
    }
  }

 private:
  static memory_kind kind_in(const context& home) {
    return Wanted == memory_kind::pooled && home.pool() == nullptr ? memory_kind::direct : Wanted;
  }

  static cudaError_t obtain(const call& caller, void** block, std::size_t bytes) {
    const context& home = context_of(caller);
    if (kind_in(home) == memory_kind::pooled) {
      return cudaMallocFromPoolAsync(block, bytes, home.pool(), caller.stream);
    }
    const context_scope inside(caller.operation, home.handle());
    return Wanted == memory_kind::pinned ? cudaHostAlloc(block, bytes, cudaHostAllocPortable)
                                         : cudaMalloc(block, bytes);
  }

  static void release(const call& caller, void* block) {
    context& home = context_of(caller);
    if (defer_if_captured(caller, home, block, kind_in(home))) {
      return;
    }
    if (kind_in(home) == memory_kind::pooled) {
      check(cudaFreeAsync(block, caller.stream), caller.operation, "cudaFreeAsync");
    } else {  // `cudaFree` is known to wait for the device, but does not promise to.
      check(cudaStreamSynchronize(caller.stream), caller.operation, "cudaStreamSynchronize");
      free_now(caller.operation, block, Wanted);
    }
  }

  std::mutex mutex_;
  std::map<void*, void*> blocks_;  // Where each allocation with a larger alignment began.
};

}  // namespace

memory_resource* pool_resource() noexcept {
  return &immortal<cuda_resource<memory_kind::pooled>>();
}

memory_resource* direct_resource() noexcept {
  return &immortal<cuda_resource<memory_kind::direct>>();
}

memory_resource* pinned_resource() noexcept {
  return &immortal<cuda_resource<memory_kind::pinned>>();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
