// Small scratch is kept in slots and reused, so that a reduction allocates nothing after the first.
// A graph's must come from outside the graph, and goes back when that is gone. Its calls on one
// stream run one after another, so they share the large blocks.
#include "backend/scratch.hpp"

#include <algorithm>
#include <cuda/std/bit>
#include <lanewise/detail/backend/bytes.hpp>
#include <new>
#include <vector>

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

/// A graph's large block, which the calls so far on `stream` are done with.
struct spent_block {
  unsigned long long capture_id;
  cudaStream_t stream;
  std::byte* start;
  std::size_t bytes;
};

/// Those of this thread's latest capture. `cudaStreamPerThread` is another stream on each thread.
std::vector<spent_block>& spent_blocks() {
  thread_local std::vector<spent_block> blocks;
  return blocks;
}

/// The smallest spent block that has room, or else a new one.
spent_block block_for_graph(const call& caller, const capture& now, std::size_t bytes) {
  std::vector<spent_block>& spent = spent_blocks();
  const auto is_stale = [&](const spent_block& each) { return each.capture_id != now.id; };
  spent.erase(std::remove_if(spent.begin(), spent.end(), is_stale), spent.end());
  std::sort(spent.begin(), spent.end(),
            [](const spent_block& a, const spent_block& b) { return a.bytes < b.bytes; });
  const auto found = std::find_if(spent.begin(), spent.end(), [&](const spent_block& each) {
    return each.stream == caller.stream.get() && each.bytes >= bytes;
  });
  if (found != spent.end()) {
    const spent_block block = *found;
    spent.erase(found);
    return block;
  }

  context& home = context_of(caller);
  const call aside{caller.operation, home.side_stream()};
  const memory_block block =
      obtain_block(aside, home, bytes, memory_kind::pooled, memory_use::scratch);
  home.leave_to_graph(caller.operation, now.graph, block);
  check(cudaStreamSynchronize(aside.stream), caller.operation, "allocating scratch");
  return {now.id, caller.stream, static_cast<std::byte*>(block.start), bytes};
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

kept_scratch::kept_scratch(const call& caller, std::size_t bytes) : caller_(caller), bytes_(bytes) {
  const capture now = capture_of(caller.operation, caller.stream);
  if (bytes > largest_kept_bytes) {
    const spent_block block = block_for_graph(caller, now, bytes);
    data_ = block.start;
    bytes_ = block.bytes;
    capture_id_ = now.id;
    return;
  }
  const std::size_t slot_bytes = slot_bytes_for(scratch_counter_bytes + bytes);
  slot_ = now.graph == nullptr ? &slot_for_stream(caller, slot_bytes) : nullptr;
  std::byte* const memory =
      slot_ != nullptr ? slot_->memory : slot_for_graph(caller, now.graph, slot_bytes).memory;
  counters_ = reinterpret_cast<unsigned*>(memory);
  data_ = memory + scratch_counter_bytes;
}

kept_scratch::~kept_scratch() {
  if (slot_ != nullptr) {
    const cudaError_t status =
        is_in_flight_ ? cudaEventRecord(slot_->last_use, caller_.stream) : cudaSuccess;
    ignore(status, "nothing can tell when that slot is free, so it is never handed out again");
    if (status == cudaSuccess) {
      slot_->store->give_back(*slot_, is_in_flight_);
    }
  } else if (capture_id_) {
    try {
      spent_blocks().push_back({*capture_id_, caller_.stream, data_, bytes_});
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it is only not shared.
    }
  }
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

std::shared_ptr<alarm_store> alarms_of(const call& caller) {
  context& home = context_of(caller);
  return {home.shared_from_this(), &home.alarms};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
