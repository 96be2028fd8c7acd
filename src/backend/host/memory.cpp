// On the host all built-in resources are the C library's heap, which is a pool already.
#include "backend/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <lanewise/errors.hpp>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

class heap_resource final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment, stream_ref /*stream*/) override {
    void* pointer = nullptr;
    if (posix_memalign(&pointer, std::max(alignment, sizeof(void*)), bytes) != 0) {
      fail<out_of_memory>("allocate", "no room for ", bytes, " bytes");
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
