#include <atomic>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/memory_resource.hpp>

#include "backend/memory.hpp"
#include "backend/runtime.hpp"
#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace {

std::atomic<memory_resource*> chosen_default{nullptr};

memory_resource* or_pool(memory_resource* resource) noexcept {
  return resource != nullptr ? resource : detail::pool_resource();
}

}  // namespace

memory_resource* default_memory_resource() noexcept { return or_pool(chosen_default.load()); }

memory_resource* set_default_memory_resource(memory_resource* resource) noexcept {
  return or_pool(chosen_default.exchange(resource));
}

memory_resource* cuda_malloc_resource() noexcept { return detail::direct_resource(); }

memory_resource* pinned_memory_resource() noexcept { return detail::pinned_resource(); }

void trim_memory() { detail::trim_kept_memory(); }

void* detail::allocate_temporary(memory_resource& resource, std::size_t bytes, stream_ref stream) {
  const call caller{"exec_policy", stream};
  const device_scope scope(caller.operation, {stream});
  return is_capturing(caller) ? scratch_lease(caller).reserve(bytes).data
                              : allocate_from(*for_scratch(&resource), caller, bytes);
}

void detail::deallocate_temporary(memory_resource& resource, void* pointer, std::size_t bytes,
                                  stream_ref stream) noexcept {
  const call caller{"exec_policy", stream};
  try {
    const device_scope scope(caller.operation, {stream});
    if (!is_capturing(caller)) {
      for_scratch(&resource)->deallocate(pointer, bytes, least_alignment, stream);
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the context is lost, and its memory with it.
  }
}

LANEWISE_END_NAMESPACE
