#include <atomic>
#include <lanewise/memory_resource.hpp>

#include "backend/memory.hpp"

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

LANEWISE_END_NAMESPACE
