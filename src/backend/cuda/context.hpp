// All that the library keeps between calls. Each CUDA context has its own, and nothing in it is
// touched once that context is gone.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <memory>
#include <mutex>

#include "backend/alarms.hpp"
#include "backend/cuda/driver.hpp"
#include "backend/cuda/scratch_store.hpp"
#include "backend/pool_budget.hpp"
#include "backend/spares.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

enum class memory_kind : unsigned char { pooled, direct, pinned };

/// Frees at once. It waits for the device, unless the block is the pool's.
void free_now(const char* operation, void* block, memory_kind kind);

struct memory_block {
  void* start;
  std::size_t bytes;
  memory_kind kind;
  memory_use use;
};

/// Host memory whose freeing shows that its context was destroyed, which CUDA tells in no other
/// safe way: the context's handle dangles from then on.
class life_sign {
 public:
  explicit life_sign(const char* operation);

  [[nodiscard]] bool is_there(const char* operation) const;

  /// The current context or, for a green one, the primary context that owns its memory.
  [[nodiscard]] CUcontext owner(const char* operation) const;

 private:
  void* memory_ = nullptr;
  unsigned long long buffer_id_ = 0;  // Unlike the address, it is never reused.
};

/// Its destructor makes no CUDA call, since the context took most of it along.
class context : public std::enable_shared_from_this<context> {
 public:
  context(const char* operation, const life_sign& sign);

  [[nodiscard]] CUcontext handle() const noexcept { return handle_; }

  /// Our own, so that the settings of the device's default pool stay the user's. Null on a card
  /// that has no pools.
  [[nodiscard]] cudaMemPool_t pool() const noexcept { return pool_; }

  /// For work that must stay out of a graph that is being captured.
  [[nodiscard]] cudaStream_t side_stream() const noexcept { return side_stream_; }

  /// Whether the host may touch managed memory while a kernel runs.
  [[nodiscard]] bool shares_managed_memory() const noexcept { return shares_managed_memory_; }

  [[nodiscard]] cudaEvent_t make_event(const char* operation) const;

  [[nodiscard]] bool is_alive(const char* operation) const { return sign_.is_there(operation); }

  /// Counts a block that the pool has given out, or got back, and so sets how much it keeps.
  void note_allocation(const char* operation, const memory_block& block);
  void note_release(const char* operation, const memory_block& block);

  /// Keeps a block until `graph` is gone, if there is one, and then for `free_abandoned`. Freeing
  /// it during a capture would spoil that, and the graph may still use it.
  void leave_to_graph(const char* operation, cudaGraph_t graph, const memory_block& block);

  /// Frees the blocks of graphs that are gone. Work from before the capture may still use a
  /// container's, so those take a wait for the device, and are left until there are enough.
  void free_abandoned(const char* operation);

  /// Frees what nothing is using. The context must have been waited for.
  void trim(const char* operation);

  /// Waits, and trims. Unlike `cudaDeviceSynchronize`, that wait leaves graph captures usable.
  void trim_beside_captures(const char* operation);

  /// Frees what does not go with a context that is destroyed: the pool and its memory. False while
  /// a container still holds some of that, and it must be called again.
  [[nodiscard]] bool release_remains(const char* operation);

  scratch_store scratch;
  spares<cudaEvent_t> events;
  spare_blocks pinned_blocks;
  spare_blocks device_blocks;
  alarm_store alarms;

 private:
  struct graph_block {
    memory_block block;
    std::weak_ptr<void> graph;  ///< Expires with the graph.
  };

  void free_abandoned(const char* operation, bool of_containers_too);
  void wait_beside_captures(const char* operation) const;
  void set_pool_budget(const char* operation);

  spares<graph_block> graph_blocks_;
  std::atomic<bool> has_abandoned_scratch_ = false;
  std::atomic<std::size_t> abandoned_container_bytes_ = 0;

  std::mutex budget_mutex_;
  pool_budget budget_;
  std::uint64_t pool_keeps_bytes_ = 0;
  life_sign sign_;
  CUcontext handle_;
  cudaMemPool_t pool_ = nullptr;
  cudaStream_t side_stream_ = nullptr;
  bool shares_managed_memory_ = false;
};

/// Memory that work on the call's stream may use at once. Before it throws `out_of_memory`, it
/// frees what the library holds idle and tries again. `pooled` means `direct` on a card that has no
/// pools.
memory_block obtain_block(const call& caller, context& home, std::size_t bytes, memory_kind kind,
                          memory_use use);

/// That of the call's stream. A default stream is the current context's.
context& context_of(const call& caller);

}  // namespace detail
LANEWISE_END_NAMESPACE
