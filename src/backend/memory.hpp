// The built-in memory resources, as each back end provides them.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/memory_resource.hpp>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

memory_resource* pool_resource() noexcept;
memory_resource* direct_resource() noexcept;
memory_resource* pinned_resource() noexcept;

/// Where scratch comes from on behalf of `resource`: the same memory, but a pool counts it apart.
memory_resource* for_scratch(memory_resource* resource) noexcept;

/// If the device has no room for so many bytes, frees all that the library holds idle there, and
/// returns true. It waits for the device then, and may be called during graph capture.
bool make_room(const call& caller, std::size_t bytes);

/// Frees the pools' free memory, and all scratch that nothing is using.
void trim_kept_memory();

inline bool is_plain_device_memory(const memory_resource* resource) noexcept {
  return resource == pool_resource() || resource == for_scratch(pool_resource()) ||
         resource == direct_resource();
}

/// A user's resource may lack the very memory that the library's pool holds, so it gets a second
/// try.
inline std::byte* allocate_from(memory_resource& resource, const call& caller, std::size_t bytes,
                                std::size_t alignment = least_alignment) {
  try {
    return static_cast<std::byte*>(resource.allocate(bytes, alignment, caller.stream));
  } catch (const std::bad_alloc&) {
    if (is_plain_device_memory(&resource) || !make_room(caller, bytes)) {
      throw;
    }
  }
  return static_cast<std::byte*>(resource.allocate(bytes, alignment, caller.stream));
}

/// The one `T`. It is never destroyed, since a global container may need it after `main`.
template <class T>
T& immortal() noexcept {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T* const instance = new (storage) T;
  return *instance;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
