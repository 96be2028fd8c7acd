// Small scratch is kept and reused, so that a reduction allocates nothing after the first. Large
// scratch on a plain stream is borrowed from the default resource, where containers can have it
// next. A graph's must come from outside the graph, and goes back when that is gone.
#include "backend/scratch.hpp"

#include <algorithm>
#include <cuda/std/bit>
#include <lanewise/detail/backend/bytes.hpp>
#include <utility>

#include "backend/cuda/capture.hpp"
#include "backend/cuda/context.hpp"
#include "backend/memory.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr std::size_t least_step_bytes = 1024;
constexpr std::size_t page_bytes = 4096;

/// Rounds up by at most a quarter, so that calls of about one size share their slots.
std::size_t slot_bytes_for(std::size_t bytes) {
  return round_up(bytes, std::max(least_step_bytes, cuda::std::bit_floor(bytes) / 4));
}

/// A slot whose zeroing is enqueued on `stream`. That covers the data too, since kernels copy
/// padding that they never wrote.
scratch_slot make_slot(const char* operation, context& home, std::size_t bytes,
                       cudaStream_t stream) {
  const context_scope inside(operation, home.handle());
  void* const memory =
      obtain_block({operation, stream}, home, bytes, memory_kind::direct, memory_use::scratch)
          .start;
  try {
    check(cudaMemsetAsync(memory, 0, bytes, stream), operation, "cudaMemsetAsync");
    return {static_cast<std::byte*>(memory), bytes, home.make_event(operation)};
  } catch (...) {
    ignore(cudaFree(memory), in_clean_up);
    throw;
  }
}

/// A new slot is zeroed outside the graph, which so has the same nodes whichever slot it gets.
scratch_slot& slot_for_graph(const call& caller, cudaGraph_t graph, std::size_t bytes) {
  context& home = context_of(caller);
  scratch_slot* slot = home.scratch.take(caller.operation, bytes, std::nullopt);
  if (slot == nullptr) {
    slot = home.scratch.add(make_slot(caller.operation, home, bytes, home.side_stream()),
                            std::nullopt);
    check(cudaStreamSynchronize(home.side_stream()), caller.operation, "zeroing scratch");
  }
  const auto give_back = [kept = home.shared_from_this()](scratch_slot* own) {
    kept->scratch.give_back(*own, false);
  };
  keep_with_graph(caller.operation, graph, std::shared_ptr<scratch_slot>(slot, give_back));
  return *slot;
}

std::byte* large_block_for_graph(const call& caller, cudaGraph_t graph, std::size_t bytes) {
  context& home = context_of(caller);
  const call aside{caller.operation, home.side_stream()};
  const memory_block block =
      obtain_block(aside, home, bytes, memory_kind::pooled, memory_use::scratch);
  home.leave_to_graph(caller.operation, graph, block);
  check(cudaMemsetAsync(block.start, 0, scratch_counter_bytes, aside.stream), caller.operation,
        "cudaMemsetAsync");
  check(cudaStreamSynchronize(aside.stream), caller.operation, "zeroing scratch");
  return static_cast<std::byte*>(block.start);
}

scratch_slot& slot_for_stream(const call& caller, std::size_t bytes) {
  context& home = context_of(caller);
  stream_id stream = 0;
  check(cudaStreamGetId(caller.stream, &stream), caller.operation, "cudaStreamGetId");
  scratch_slot* const slot = home.scratch.take(caller.operation, bytes, stream);
  return slot != nullptr
             ? *slot
             : *home.scratch.add(make_slot(caller.operation, home, bytes, caller.stream), stream);
}

}  // namespace

void scratch_lease::acquire(std::size_t bytes) {
  cudaGraph_t graph = capture_of(caller_.operation, caller_.stream).graph;
  if (graph != nullptr && bytes > largest_kept_bytes) {
    memory_ = large_block_for_graph(caller_, graph, bytes);
    bytes_ = bytes;
  } else if (graph != nullptr) {
    const scratch_slot& slot = slot_for_graph(caller_, graph, slot_bytes_for(bytes));
    memory_ = slot.memory;
    bytes_ = slot.bytes;
  } else if (bytes <= largest_kept_bytes) {
    slot_ = &slot_for_stream(caller_, slot_bytes_for(bytes));
    memory_ = slot_->memory;
    bytes_ = slot_->bytes;
  } else {
    memory_resource* const resource = for_scratch(default_memory_resource());
    memory_ = allocate_from(*resource, caller_, bytes);
    bytes_ = bytes;
    resource_ = resource;
    check(cudaMemsetAsync(memory_, 0, scratch_counter_bytes, caller_.stream), caller_.operation,
          "cudaMemsetAsync");
  }
}

void scratch_lease::release() noexcept {
  if (scratch_slot* const slot = std::exchange(slot_, nullptr)) {
    const cudaError_t status =
        is_in_flight_ ? cudaEventRecord(slot->last_use, caller_.stream) : cudaSuccess;
    ignore(status, "nothing can tell when that slot is free, so it is never handed out again");
    if (status == cudaSuccess) {
      slot->store->give_back(*slot, is_in_flight_);
    }
  } else if (memory_resource* const resource = std::exchange(resource_, nullptr)) {
    resource->deallocate(memory_, bytes_, least_alignment, caller_.stream);
  }
  memory_ = nullptr;
}

block_lease::block_lease(const call& caller, std::size_t bytes, block_kind kind) {
  context& home = context_of(caller);
  const std::size_t block_bytes = cuda::std::bit_ceil(std::max(bytes, page_bytes));
  spare_blocks& blocks = kind == block_kind::pinned ? home.pinned_blocks : home.device_blocks;
  origin_ = &blocks[cuda::std::countr_zero(block_bytes)];
  memory_resource* const resource =
      kind == block_kind::pinned ? pinned_resource() : direct_resource();
  memory_ = origin_->take(
      [&] { return resource->allocate(block_bytes, least_alignment, caller.stream); });
}

block_lease::~block_lease() { origin_->put(memory_); }

}  // namespace detail
LANEWISE_END_NAMESPACE
