#include "backend/cuda/context.hpp"

#include <cstdint>
#include <utility>
#include <vector>

#include "backend/cuda/capture.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A pool gets its memory in pieces of this size, so a finer budget would only cost calls.
constexpr std::uint64_t pool_step_bytes = std::uint64_t{32} << 20;

constexpr std::size_t abandoned_bytes_worth_a_wait = std::size_t{64} << 20;

template <class Value>
CUresult read_attribute(const char* operation, const void* pointer, CUpointer_attribute which,
                        Value& value) {
  return driver(operation).pointer_attribute(static_cast<void*>(&value), which,
                                             reinterpret_cast<CUdeviceptr>(pointer));
}

bool device_has(const char* operation, int device, cudaDeviceAttr feature) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, feature, device), operation, "cudaDeviceGetAttribute");
  return value != 0;
}

cudaMemPool_t make_pool(const char* operation, int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), operation, "cudaMemPoolCreate");
  return pool;
}

/// It has the highest priority, so that its work does not queue behind a kernel that fills the
/// card.
cudaStream_t make_side_stream(const char* operation) {
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), operation, "asking for priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest), operation,
        "cudaStreamCreate");
  return stream;
}

}  // namespace

void free_now(const char* operation, void* block, memory_kind kind) {
  if (kind == memory_kind::pinned) {
    check(cudaFreeHost(block), operation, "cudaFreeHost");
  } else {
    check(cudaFree(block), operation, "cudaFree");
  }
}

life_sign::life_sign(const char* operation) {
  check(cudaHostAlloc(&memory_, 1, cudaHostAllocPortable), operation, "cudaHostAlloc");
  check(read_attribute(operation, memory_, CU_POINTER_ATTRIBUTE_BUFFER_ID, buffer_id_), operation,
        "cuPointerGetAttribute");
}

bool life_sign::is_there(const char* operation) const {
  unsigned long long found = 0;
  return read_attribute(operation, memory_, CU_POINTER_ATTRIBUTE_BUFFER_ID, found) ==
             CUDA_SUCCESS &&
         found == buffer_id_;
}

CUcontext life_sign::owner(const char* operation) const {
  CUcontext handle = nullptr;
  check(read_attribute(operation, memory_, CU_POINTER_ATTRIBUTE_CONTEXT, handle), operation,
        "cuPointerGetAttribute");
  return handle;
}

context::context(const char* operation, const life_sign& sign)
    : sign_(sign), handle_(sign.owner(operation)) {
  const context_scope inside(operation, handle_);
  int device = 0;
  check(cudaGetDevice(&device), operation, "cudaGetDevice");
  shares_managed_memory_ = device_has(operation, device, cudaDevAttrConcurrentManagedAccess);
  side_stream_ = make_side_stream(operation);
  events.put(make_event(operation));
  if (device_has(operation, device, cudaDevAttrMemoryPoolsSupported)) {
    pool_ = make_pool(operation, device);
    set_pool_budget(operation);
  }
}

cudaEvent_t context::make_event(const char* operation) const {
  const context_scope inside(operation, handle_);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), operation, "cudaEventCreate");
  return event;
}

void context::note_allocation(const char* operation, const memory_block& block) {
  const std::scoped_lock lock(budget_mutex_);
  budget_.note_allocation(block.use, block.bytes);
  set_pool_budget(operation);
}

void context::note_release(const char* operation, const memory_block& block) {
  const std::scoped_lock lock(budget_mutex_);
  budget_.note_release(block.use, block.bytes);
  set_pool_budget(operation);
}

// CUDA hands the free memory beyond this back whenever the program waits for the device.
void context::set_pool_budget(const char* operation) {
  const std::uint64_t bytes = budget_.bytes() / pool_step_bytes * pool_step_bytes;
  if (std::exchange(pool_keeps_bytes_, bytes) != bytes) {
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &pool_keeps_bytes_),
          operation, "cudaMemPoolSetAttribute");
  }
}

void context::leave_to_graph(const char* operation, cudaGraph_t graph, const memory_block& block) {
  // A graph may call no CUDA function as it goes, so it only leaves word.
  const std::shared_ptr<void> token(this, [self = shared_from_this(), block](void* /*same*/) {
    if (block.use == memory_use::scratch) {
      self->has_abandoned_scratch_ = true;
    } else {
      self->abandoned_container_bytes_ += block.bytes;
    }
  });
  graph_blocks_.put({block, token});
  if (graph != nullptr) {
    keep_with_graph(operation, graph, token);
  }
}

void context::free_abandoned(const char* operation) {
  const bool has_enough = abandoned_container_bytes_ >= abandoned_bytes_worth_a_wait;
  if (has_enough || has_abandoned_scratch_) {
    const device_scope scope(operation, {side_stream_});
    const context_scope inside(operation, handle_);
    free_abandoned(operation, has_enough && !touches_capture(cudaStreamLegacy));
  }
}

void context::free_abandoned(const char* operation, bool of_containers_too) {
  has_abandoned_scratch_ = false;
  if (of_containers_too) {
    abandoned_container_bytes_ = 0;
  }
  std::vector<memory_block> abandoned;
  for (graph_block& each : graph_blocks_.take_all()) {
    if (each.graph.expired() && (of_containers_too || each.block.use == memory_use::scratch)) {
      abandoned.push_back(each.block);
    } else {
      graph_blocks_.put(std::move(each));
    }
  }
  if (of_containers_too && !abandoned.empty()) {
    wait_beside_captures(operation);
  }
  for (const memory_block& block : abandoned) {
    free_now(operation, block.start, block.kind);
    if (block.kind == memory_kind::pooled) {
      note_release(operation, block);
    }
  }
}

// CUDA has no call for this, but it does wait for all work before it frees pinned memory.
void context::wait_beside_captures(const char* operation) const {
  const context_scope inside(operation, handle_);
  void* page = nullptr;
  check(cudaHostAlloc(&page, 1, cudaHostAllocDefault), operation, "cudaHostAlloc");
  free_now(operation, page, memory_kind::pinned);
}

void context::trim(const char* operation) {
  const context_scope inside(operation, handle_);
  for (const scratch_slot& slot : scratch.take_unused(operation)) {
    check(cudaEventDestroy(slot.last_use), operation, "cudaEventDestroy");
    check(cudaFree(slot.memory), operation, "cudaFree");
  }
  free_all(pinned_blocks, [&](void* block) { free_now(operation, block, memory_kind::pinned); });
  free_all(device_blocks, [&](void* block) { free_now(operation, block, memory_kind::direct); });
  free_abandoned(operation, true);
  if (pool_ != nullptr) {
    check(cudaMemPoolTrimTo(pool_, 0), operation, "cudaMemPoolTrimTo");
  }
}

void context::trim_beside_captures(const char* operation) {
  wait_beside_captures(operation);
  if (pool_ != nullptr) {
    // After that wait the pool still takes its last frees to be pending. It looks again when it
    // runs out, so it is asked for more than any card has.
    constexpr std::size_t too_many_bytes = std::size_t{1} << 40;
    const context_scope inside(operation, handle_);
    CUdeviceptr none = 0;
    ignore(driver(operation).allocate_from_pool(&none, too_many_bytes, pool_, side_stream_),
           "it is meant to fail");
  }
  trim(operation);
}

bool context::release_remains(const char* operation) {
  constexpr const char* reason = "the call at hand has nothing to do with this context";
  for (const graph_block& each : graph_blocks_.take_all()) {
    if (each.block.kind == memory_kind::pooled) {
      ignore(driver(operation).free(reinterpret_cast<CUdeviceptr>(each.block.start)), reason);
    }
  }
  if (pool_ == nullptr) {
    return true;
  }
  // CUDA accepts a pool that is not empty, and then crashes when it destroys a later one.
  cuuint64_t held_bytes = 0;
  ignore(driver(operation).trim_pool(pool_, 0), reason);
  ignore(driver(operation).pool_attribute(pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &held_bytes),
         reason);
  if (held_bytes == 0) {
    ignore(driver(operation).destroy_pool(pool_), reason);
  }
  return held_bytes == 0;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
