// The built-in memory resources, as each back end provides them.
#pragma once

#include <lanewise/memory_resource.hpp>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

memory_resource* pool_resource() noexcept;
memory_resource* direct_resource() noexcept;
void trim_pools();

/// The one `T`. It is never destroyed, since a global container may need it after `main`.
template <class T>
T& immortal() noexcept {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
