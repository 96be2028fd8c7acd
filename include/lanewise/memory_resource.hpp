#pragma once

#include <cstddef>
#include <lanewise/stream_ref.hpp>

LANEWISE_BEGIN_NAMESPACE

/// Where containers get their memory. It must outlive them.
///
/// Both members are called with the container's device current, and take effect in stream order.
class memory_resource {
 public:
  virtual ~memory_resource() = default;

  /// Memory that work on `stream` may use at once. `alignment` is a power of two.
  /// Throws `out_of_memory` when there is none.
  [[nodiscard]] virtual void* allocate(std::size_t bytes, std::size_t alignment,
                                       stream_ref stream) = 0;

  /// Takes back memory that work already on `stream` may still use. Must not throw.
  virtual void deallocate(void* pointer, std::size_t bytes, std::size_t alignment,
                          stream_ref stream) = 0;
};

/// The resource of containers that are given none. Until another is set, it is a stream-ordered
/// pool for each context, which keeps about as much freed memory as a step of the program needs.
[[nodiscard]] memory_resource* default_memory_resource() noexcept;

/// Sets the default for containers made from now on, and returns the one before.
/// `nullptr` restores the pool.
memory_resource* set_default_memory_resource(memory_resource* resource) noexcept;

/// Plain `cudaMalloc` and `cudaFree`, for buffers that a CUDA-aware MPI shares between processes.
/// Freeing waits for the device.
[[nodiscard]] memory_resource* cuda_malloc_resource() noexcept;

/// Page-locked host memory, which kernels reach over the bus, and which the host reads and writes
/// through `data()`. That waits, but `copy_from` and `interleave_from` into such a container do
/// not. Allocating is slow and freeing waits for the device, so keep the container.
[[nodiscard]] memory_resource* pinned_memory_resource() noexcept;

/// Waits for the devices, and hands the pools' free memory and the idle scratch back to the driver.
/// It must not be called during graph capture, or while another thread destroys a context.
void trim_memory();

LANEWISE_END_NAMESPACE
