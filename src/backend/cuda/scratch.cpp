// Scratch slots are kept and reused, so that a reduction allocates nothing after the first. There
// are only as many as have been in flight at one time, however many streams come and go.
#include "backend/scratch.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "backend/cuda/handles.hpp"
#include "backend/memory.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct scratch_slot {
  int device = 0;
  unique_device_memory memory;  // The partial results, then the counters.
  unique_pinned_memory results;
  unique_event last_use;
  bool is_zeroed = false;
  bool is_leased = true;
  bool is_in_flight = false;         // Work before `last_use` may still be using it.
  unsigned long long stream_id = 0;  // The stream of that work. Unlike a handle, it is not reused.

  [[nodiscard]] bool is_idle() const {
    return !is_in_flight || cudaEventQuery(last_use.get()) == cudaSuccess;
  }
};

namespace {

constexpr std::size_t slot_bytes = scratch_partial_bytes + scratch_counter_bytes;

class slot_store {
 public:
  /// A slot that is idle or, given a `stream_id`, in use only by earlier work on that stream.
  scratch_slot* take(const char* operation, int device, const unsigned long long* stream_id) {
    const auto needs_no_query = [&](const scratch_slot& slot) {
      return !slot.is_in_flight || (stream_id != nullptr && slot.stream_id == *stream_id);
    };
    if (scratch_slot* slot = take_if(device, needs_no_query)) {
      return slot;
    }
    if (scratch_slot* slot = take_if(device, [](const scratch_slot& s) { return s.is_idle(); })) {
      slot->is_in_flight = false;
      return slot;
    }
    return add(operation, device);
  }

  /// Makes no CUDA call, so a graph's destructor may call it.
  void give_back(scratch_slot* slot) noexcept {
    const std::scoped_lock lock(mutex_);
    slot->is_leased = false;
  }

  void trim() {
    std::list<scratch_slot> idle;  // Freed after the lock, since freeing waits for the device.
    const std::scoped_lock lock(mutex_);
    for (auto next = slots_.begin(); next != slots_.end();) {
      const auto slot = next++;
      if (!slot->is_leased && slot->is_idle()) {
        idle.splice(idle.end(), slots_, slot);
      }
    }
  }

 private:
  template <class Suits>
  scratch_slot* take_if(int device, Suits suits) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::find_if(slots_.begin(), slots_.end(), [&](const scratch_slot& slot) {
      return !slot.is_leased && slot.device == device && suits(slot);
    });
    if (found == slots_.end()) {
      return nullptr;
    }
    found->is_leased = true;
    return &*found;
  }

  scratch_slot* add(const char* operation, int device) {
    scratch_slot slot;
    slot.device = device;
    slot.last_use = make_event(operation);
    void* memory = nullptr;
    check(cudaMalloc(&memory, slot_bytes), operation, "cudaMalloc");
    slot.memory.reset(memory);

    const std::scoped_lock lock(mutex_);
    return &slots_.emplace_back(std::move(slot));
  }

  std::mutex mutex_;
  std::list<scratch_slot> slots_;
};

void give_back(void* slot) { immortal<slot_store>().give_back(static_cast<scratch_slot*>(slot)); }

}  // namespace

scratch_lease::scratch_lease(const call& caller, int device) : caller_(caller) {
  auto& store = immortal<slot_store>();
  if (cudaGraph_t graph = capture_of(caller.operation, caller.stream).graph) {
    slot_ = store.take(caller.operation, device, nullptr);
    check(tie_to_graph(graph, slot_, give_back), caller.operation,
          "giving scratch memory to the graph");
    state_ = state::owned_by_graph;
  } else {
    unsigned long long stream_id = 0;
    check(cudaStreamGetId(caller.stream, &stream_id), caller.operation, "cudaStreamGetId");
    slot_ = store.take(caller.operation, device, &stream_id);
    slot_->stream_id = stream_id;
  }

  if (!slot_->is_zeroed) {  // The partial results too, whose padding is read but never written.
    const cudaError_t status = cudaMemsetAsync(partials(), 0, slot_bytes, caller.stream);
    if (state_ != state::owned_by_graph) {  // A graph might never run.
      slot_->is_zeroed = status == cudaSuccess;
      if (status != cudaSuccess) {
        give_back(slot_);
      }
    }
    check(status, caller.operation, "cudaMemsetAsync");
  }
}

scratch_lease::~scratch_lease() {
  if (state_ == state::owned_by_graph) {
    return;
  }
  slot_->is_in_flight = state_ == state::in_flight;
  if (slot_->is_in_flight) {
    ignore(cudaEventRecord(slot_->last_use.get(), caller_.stream));
  }
  give_back(slot_);
}

void* scratch_lease::partials() const noexcept { return slot_->memory.get(); }

unsigned* scratch_lease::counters() const noexcept {
  return reinterpret_cast<unsigned*>(static_cast<std::byte*>(partials()) + scratch_partial_bytes);
}

std::byte* scratch_lease::results() {
  if (!slot_->results) {
    slot_->results.reset(allocate_pinned(caller_.operation, scratch_result_bytes));
  }
  return static_cast<std::byte*>(slot_->results.get());
}

void trim_scratch() { immortal<slot_store>().trim(); }

}  // namespace detail
LANEWISE_END_NAMESPACE
