#include "backend/cuda/context.hpp"

#include <cstdint>
#include <limits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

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
  std::uint64_t keep_bytes = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes), operation,
        "cudaMemPoolSetAttribute");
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
  }
}

cudaEvent_t context::make_event(const char* operation) const {
  const context_scope inside(operation, handle_);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), operation, "cudaEventCreate");
  return event;
}

void context::trim(const char* operation) {
  const context_scope inside(operation, handle_);
  for (const scratch_slot& slot : scratch.take_unused(operation)) {
    check(cudaEventDestroy(slot.last_use), operation, "cudaEventDestroy");
    check(cudaFree(slot.memory), operation, "cudaFree");
  }
  free_all(pinned_blocks, [&](void* block) { free_now(operation, block, memory_kind::pinned); });
  free_all(device_blocks, [&](void* block) { free_now(operation, block, memory_kind::direct); });
  for (deferred_free& each : deferred_frees.take_all()) {
    if (each.graph.expired()) {
      free_now(operation, each.block, each.kind);
    } else {
      deferred_frees.put(std::move(each));
    }
  }
  if (pool_ != nullptr) {
    check(cudaMemPoolTrimTo(pool_, 0), operation, "cudaMemPoolTrimTo");
  }
}

bool context::release_remains(const char* operation) {
  constexpr const char* reason = "the call at hand has nothing to do with this context";
  for (const deferred_free& each : deferred_frees.take_all()) {
    if (each.kind == memory_kind::pooled) {
      ignore(driver(operation).free(reinterpret_cast<CUdeviceptr>(each.block)), reason);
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
