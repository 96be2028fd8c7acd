#include "backend/memory.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <lanewise/errors.hpp>
#include <limits>
#include <map>
#include <memory>
#include <mutex>

#include "backend/cuda/handles.hpp"
#include "backend/cuda/orphans.hpp"
#include "backend/runtime.hpp"
#include "fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* allocating = "allocate";

/// `cudaFree` is known to wait for the device, but does not promise to.
cudaError_t wait_and_free(void* block, cudaStream_t stream) {
  const cudaError_t status = cudaStreamSynchronize(stream);
  return status != cudaSuccess ? status : cudaFree(block);
}

/// Adds any alignment, and the library's exceptions, to one of CUDA's allocators.
class cuda_resource : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref stream) final {
    const std::size_t slack = alignment > least_alignment ? alignment : 0;
    void* block = nullptr;
    const cudaError_t status = bytes > std::size_t{PTRDIFF_MAX}
                                   ? cudaErrorMemoryAllocation
                                   : obtain(&block, bytes + slack, stream);
    if (status == cudaErrorMemoryAllocation) {
      ignore(status);
      fail<out_of_memory>(allocating, "no room for ", bytes, " bytes on the device");
    }
    check(status, allocating, "device allocation");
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
                  stream_ref stream) final {
    if (alignment > least_alignment) {
      const std::scoped_lock lock(mutex_);
      pointer = blocks_.extract(pointer).mapped();
    }
    if (!adopt_if_captured(pointer, stream)) {
      ignore(release(pointer, stream));
    }
  }

 private:
  virtual cudaError_t obtain(void** block, std::size_t bytes, cudaStream_t stream) = 0;
  virtual cudaError_t release(void* block, cudaStream_t stream) = 0;

  std::mutex mutex_;
  std::map<void*, void*> blocks_;  // Where each allocation with a larger alignment began.
};

class malloc_resource final : public cuda_resource {
  cudaError_t obtain(void** block, std::size_t bytes, cudaStream_t /*stream*/) override {
    return cudaMalloc(block, bytes);
  }

  cudaError_t release(void* block, cudaStream_t stream) override {
    return wait_and_free(block, stream);
  }
};

/// Pools of our own, so that the settings of the device's default pool stay the user's.
/// A device without pools gets `cudaMalloc`.
class pooled_resource final : public cuda_resource {
 public:
  void trim() {
    const std::scoped_lock lock(pools_mutex_);
    for (const auto& [device, pool] : pools_) {
      if (pool != nullptr) {
        check(cudaMemPoolTrimTo(pool, 0), "trim_memory", "cudaMemPoolTrimTo");
      }
    }
  }

 private:
  cudaError_t obtain(void** block, std::size_t bytes, cudaStream_t stream) override {
    int device = 0;
    check(cudaGetDevice(&device), allocating, "cudaGetDevice");
    cudaMemPool_t pool = pool_of(device);
    return pool != nullptr ? cudaMallocFromPoolAsync(block, bytes, pool, stream)
                           : cudaMalloc(block, bytes);
  }

  cudaError_t release(void* block, cudaStream_t stream) override {
    int device = 0;
    if (const cudaError_t status = cudaGetDevice(&device); status != cudaSuccess) {
      return status;
    }
    return pool_of(device) != nullptr ? cudaFreeAsync(block, stream) : wait_and_free(block, stream);
  }

  cudaMemPool_t pool_of(int device) {
    const std::scoped_lock lock(pools_mutex_);
    const auto known = pools_.find(device);
    return known != pools_.end() ? known->second : (pools_[device] = make_pool(device));
  }

  static cudaMemPool_t make_pool(int device) {
    int has_pools = 0;
    check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device), allocating,
          "cudaDeviceGetAttribute");
    if (has_pools == 0) {
      return nullptr;
    }
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), allocating, "cudaMemPoolCreate");
    std::uint64_t keep_bytes = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes), allocating,
          "cudaMemPoolSetAttribute");
    return pool;
  }

  std::mutex pools_mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

}  // namespace

memory_resource* pool_resource() noexcept { return &immortal<pooled_resource>(); }

memory_resource* direct_resource() noexcept { return &immortal<malloc_resource>(); }

void trim_pools() {
  free_orphans();
  immortal<pooled_resource>().trim();
}

std::byte* allocate_pinned(const char* operation, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped), operation,
        "cudaHostAlloc");
  return static_cast<std::byte*>(memory);
}

void free_pinned(std::byte* memory) noexcept { ignore(cudaFreeHost(memory)); }

}  // namespace detail
LANEWISE_END_NAMESPACE
