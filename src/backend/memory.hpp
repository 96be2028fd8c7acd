// The built-in memory resources, as each back end provides them.
#pragma once

#include <cstddef>
#include <lanewise/memory_resource.hpp>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

memory_resource* pool_resource() noexcept;
memory_resource* direct_resource() noexcept;
void trim_pools();

/// Host memory that every device copies to and from at full speed.
std::byte* allocate_pinned(const char* operation, std::size_t bytes);
void free_pinned(std::byte* memory) noexcept;

/// The one `T`. It is never destroyed, since a global container may need it after `main`.
template <class T>
T& immortal() noexcept {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
