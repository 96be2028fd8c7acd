#include "backend/memory.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <lanewise/errors.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "backend/cuda/capture.hpp"
#include "backend/cuda/context.hpp"
#include "backend/fail.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

memory_kind kind_in(const context& home, memory_kind wanted) {
  return wanted == memory_kind::pooled && home.pool() == nullptr ? memory_kind::direct : wanted;
}

cudaError_t ask_cuda(const call& caller, const context& home, memory_block& block) {
  if (block.bytes > std::size_t{PTRDIFF_MAX}) {
    return cudaErrorMemoryAllocation;
  }
  if (block.kind == memory_kind::pooled) {
    return cudaMallocFromPoolAsync(&block.start, block.bytes, home.pool(), caller.stream);
  }
  const context_scope inside(caller.operation, home.handle());
  return block.kind == memory_kind::pinned
             ? cudaHostAlloc(&block.start, block.bytes, cudaHostAllocPortable)
             : cudaMalloc(&block.start, block.bytes);
}

void free_idle_memory(const call& caller, context& home) {
  const device_scope scope(caller.operation, {caller.stream});
  home.trim_beside_captures(caller.operation);
}

void release_block(const call& caller, context& home, const memory_block& block) {
  if (touches_capture(caller.stream)) {
    home.leave_to_graph(caller.operation, active_graph(caller.stream), block);
    return;
  }
  if (block.kind == memory_kind::pooled) {
    check(cudaFreeAsync(block.start, caller.stream), caller.operation, "cudaFreeAsync");
    home.note_release(caller.operation, block);
  } else {  // `cudaFree` is known to wait for the device, but does not promise to.
    check(cudaStreamSynchronize(caller.stream), caller.operation, "cudaStreamSynchronize");
    free_now(caller.operation, block.start, block.kind);
  }
  home.free_abandoned(caller.operation);
}

/// CUDA's allocators, with any alignment and the library's exceptions.
template <memory_kind Wanted, memory_use Use = memory_use::container>
class cuda_resource final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref stream) override {
    const call caller{"allocate", stream};
    const std::size_t slack = slack_for(alignment);
    void* const block =
        obtain_block(caller, context_of(caller), std::max(bytes, bytes + slack), Wanted, Use).start;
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

  void deallocate(void* pointer, std::size_t bytes, std::size_t alignment,
                  stream_ref stream) override {
    if (alignment > least_alignment) {
      const std::scoped_lock lock(mutex_);
      pointer = blocks_.extract(pointer).mapped();
    }
    try {
      const call caller{"deallocate", stream};
      context& home = context_of(caller);
      release_block(caller, home,
                    {pointer, bytes + slack_for(alignment), kind_in(home, Wanted), Use});
    } catch (...) {  // NOLINT(bugprone-empty-catch): this must not throw, and the context is lost.
    }
  }

 private:
  static std::size_t slack_for(std::size_t alignment) {
    return alignment > least_alignment ? alignment : 0;
  }

  std::mutex mutex_;
  std::map<void*, void*> blocks_;  // Where each allocation with a larger alignment began.
};

}  // namespace

memory_block obtain_block(const call& caller, context& home, std::size_t bytes, memory_kind kind,
                          memory_use use) {
  home.free_abandoned(caller.operation);
  if (has_pending_error()) {  // A refusal would replace it, even if the second try then works.
    make_room(caller, bytes);
  }
  memory_block block{nullptr, bytes, kind_in(home, kind), use};
  cudaError_t status = ask_cuda(caller, home, block);
  if (status == cudaErrorMemoryAllocation) {
    ignore(status, "it gets a second try");
    free_idle_memory(caller, home);
    status = ask_cuda(caller, home, block);
  }
  if (status == cudaErrorMemoryAllocation) {
    ignore(status, "the exception reports it");
    fail<out_of_memory>(caller.operation, "no room for ", bytes, " bytes ",
                        kind == memory_kind::pinned ? "of pinned memory" : "on the device");
  }
  check(status, caller.operation, "allocation");
  if (block.kind == memory_kind::pooled) {
    home.note_allocation(caller.operation, block);
  }
  return block;
}

bool make_room(const call& caller, std::size_t bytes) {
  constexpr std::size_t rounding_bytes = std::size_t{64} << 20;  // Allocators take whole pieces.
  context& home = context_of(caller);
  const context_scope inside(caller.operation, home.handle());
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), caller.operation, "cudaMemGetInfo");
  const bool is_short = free_bytes < rounding_bytes || free_bytes - rounding_bytes < bytes;
  if (is_short) {
    free_idle_memory(caller, home);
  }
  return is_short;
}

memory_resource* for_scratch(memory_resource* resource) noexcept {
  return resource == pool_resource()
             ? &immortal<cuda_resource<memory_kind::pooled, memory_use::scratch>>()
             : resource;
}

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
