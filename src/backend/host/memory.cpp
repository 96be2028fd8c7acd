// On the host the built-in resources are the C library's heap. That is a pool already, but for
// large blocks: it maps those anew each time, and the system must clear their pages.
#include "backend/memory.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cuda/std/bit>
#include <cuda/std/inplace_vector>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/errors.hpp>
#include <mutex>

#include "backend/fail.hpp"
#include "backend/spares.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Where the heap starts to map blocks, and to give their pages back.
constexpr std::size_t pooled_from_bytes = std::size_t{128} << 10;

constexpr std::size_t huge_pages_from_bytes = std::size_t{4} << 20;

/// Offering a block's pages to the system interrupts every thread, which small calls would feel.
constexpr std::size_t offered_from_bytes = std::size_t{32} << 20;

/// On the whole pages within a large block. It is only advice, so a refusal does not matter.
void advise(void* block, std::size_t bytes, int advice) {
  const auto page_bytes = static_cast<int>(sysconf(_SC_PAGESIZE));
  const int skipped = distance_to(block, page_bytes);
  madvise(static_cast<std::byte*>(block) + skipped, (bytes - skipped) / page_bytes * page_bytes,
          advice);
}

class heap_resource : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref /*stream*/) override {
    void* block = nullptr;
    const auto has_room = [&] {
      return posix_memalign(&block, std::max(alignment, sizeof(void*)), bytes) == 0;
    };
    if (!has_room()) {
      trim_kept_memory();
      if (!has_room()) {
        fail<out_of_memory>("allocate", "no room for ", bytes, " bytes");
      }
    }
    if (bytes >= huge_pages_from_bytes) {
      advise(block, bytes, MADV_HUGEPAGE);  // Faults in small pages would cost more than a sort.
    }
    return block;
  }

  void deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/,
                  stream_ref /*stream*/) override {
    std::free(block);
  }
};

/// Keeps the large blocks that were freed last, up to twice the bytes of those in use. The system
/// may take the pages of the largest if it runs short.
class heap_pool final : public heap_resource {
 public:
  /// A thread that held the lock at a `fork` would never release it in the child.
  heap_pool() {
    const auto unlock = [] { immortal<heap_pool>().mutex_.unlock(); };
    pthread_atfork([] { immortal<heap_pool>().mutex_.lock(); }, unlock, unlock);
  }
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref stream) override {
    if (!is_pooled(bytes)) {
      return heap_resource::allocate(bytes, alignment, stream);
    }
    void* block = take_kept(size_class(bytes), alignment);
    if (block == nullptr) {
      block = heap_resource::allocate(size_class(bytes), alignment, stream);
    }
    const std::scoped_lock lock(mutex_);
    used_bytes_ += size_class(bytes);
    return block;
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment,
                  stream_ref stream) override {
    if (!is_pooled(bytes)) {
      heap_resource::deallocate(block, bytes, alignment, stream);
      return;
    }
    if (bytes >= offered_from_bytes) {
      advise(block, bytes, MADV_FREE);
    }
    const std::scoped_lock lock(mutex_);
    used_bytes_ -= size_class(bytes);
    kept_.insert(kept_.begin(), {block, size_class(bytes)});
    keep_at_most(2 * used_bytes_);
  }

  void trim() {
    const std::scoped_lock lock(mutex_);
    keep_at_most(0);
  }

 private:
  struct kept_block {
    void* start;
    std::size_t bytes;
  };

  static bool is_pooled(std::size_t bytes) {
    return bytes >= pooled_from_bytes && bytes <= PTRDIFF_MAX;
  }

  /// A table's size drifts from step to step, so near sizes share their blocks.
  static std::size_t size_class(std::size_t bytes) {
    return round_up(bytes, cuda::std::bit_floor(bytes) / 16);
  }

  /// Null if there is none.
  void* take_kept(std::size_t bytes, std::size_t alignment) {
    const std::scoped_lock lock(mutex_);
    const auto* const found = std::find_if(kept_.begin(), kept_.end(), [&](const kept_block& each) {
      return each.bytes == bytes && reinterpret_cast<std::uintptr_t>(each.start) % alignment == 0;
    });
    if (found == kept_.end()) {
      return nullptr;
    }
    void* const block = found->start;
    kept_.erase(found);
    return block;
  }

  /// It also leaves a place in the list for one more.
  void keep_at_most(std::size_t most_bytes) {
    std::size_t bytes = 0;
    for (const kept_block& each : kept_) {
      bytes += each.bytes;
    }
    for (; bytes > most_bytes || kept_.size() == kept_.capacity(); kept_.pop_back()) {
      bytes -= kept_.back().bytes;
      std::free(kept_.back().start);
    }
  }

  std::mutex mutex_;
  std::size_t used_bytes_ = 0;
  cuda::std::inplace_vector<kept_block, 64> kept_;  // The latest first.
};

}  // namespace

memory_resource* pool_resource() noexcept { return &immortal<heap_pool>(); }

memory_resource* direct_resource() noexcept { return &immortal<heap_resource>(); }

memory_resource* pinned_resource() noexcept { return pool_resource(); }

memory_resource* for_scratch(memory_resource* resource) noexcept { return resource; }

// Linux does not tell in advance whether it has room.
bool make_room(const call& /*caller*/, std::size_t /*bytes*/) { return false; }

void trim_kept_memory() {
  free_all(immortal<spare_blocks>(), [](void* block) { std::free(block); });
  immortal<heap_pool>().trim();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
