// On the host all built-in resources are the C library's heap, which is a pool already.
#include "backend/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/errors.hpp>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The heap maps a large block anew each time, and faults in small pages would cost more than a
/// sort.
constexpr std::size_t huge_from_bytes = std::size_t{4} << 20;

class heap_resource final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref /*stream*/) override {
    void* pointer = nullptr;
    if (posix_memalign(&pointer, std::max(alignment, sizeof(void*)), bytes) != 0) {
      fail<out_of_memory>("allocate", "no room for ", bytes, " bytes");
    }
    if (bytes >= huge_from_bytes) {
      const int skipped = distance_to(pointer, static_cast<int>(sysconf(_SC_PAGESIZE)));
      // Only advice, so a refusal does not matter.
      madvise(static_cast<std::byte*>(pointer) + skipped, bytes - skipped, MADV_HUGEPAGE);
    }
    return pointer;
  }

  void deallocate(void* pointer, std::size_t /*bytes*/, std::size_t /*alignment*/,
                  stream_ref /*stream*/) override {
    std::free(pointer);
  }
};

}  // namespace

memory_resource* pool_resource() noexcept { return &immortal<heap_resource>(); }

memory_resource* direct_resource() noexcept { return pool_resource(); }

memory_resource* pinned_resource() noexcept { return pool_resource(); }

}  // namespace detail
LANEWISE_END_NAMESPACE
