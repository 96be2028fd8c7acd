// The built-in memory resources, as each back end provides them.
#pragma once

#include <cstddef>
#include <lanewise/memory_resource.hpp>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

memory_resource* pool_resource() noexcept;
memory_resource* direct_resource() noexcept;
memory_resource* pinned_resource() noexcept;

/// Frees the pools' free memory, and all scratch that nothing is using.
void trim_kept_memory();

/// The one `T`. It is never destroyed, since a global container may need it after `main`.
template <class T>
T& immortal() noexcept {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
