#pragma once

#include <cstddef>
#include <cuda/version>
#include <lanewise/errors.hpp>
#include <lanewise/memory_resource.hpp>
#include <memory>
#include <new>
#include <utility>

#if CCCL_VERSION >= 3001000
#include <cuda/std/__exception/cuda_error.h>
#endif

LANEWISE_BEGIN_NAMESPACE

/// A `memory_resource` over anything that has `cuda::mr`'s `allocate(stream, bytes, alignment)` and
/// `deallocate(stream, pointer, bytes, alignment)`, as the resources of CCCL and RMM do.
template <class Resource>
class resource_adaptor final : public memory_resource {
 public:
  /// Refers to `resource`, which must outlive it.
  explicit resource_adaptor(Resource& resource)
      : resource_(std::shared_ptr<void>(), std::addressof(resource)) {}

  /// Keeps a temporary.
  explicit resource_adaptor(Resource&& resource)
      : resource_(std::make_shared<Resource>(std::move(resource))) {}

  ///@{
  /// Containers point to it, so it is neither copied nor moved.
  resource_adaptor(const resource_adaptor&) = delete;
  resource_adaptor& operator=(const resource_adaptor&) = delete;
  ///@}

  /// Throws `out_of_memory` where the resource has no room, and passes its other exceptions on.
  [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment,
                               stream_ref stream) override {
    try {
      return resource_->allocate(stream.get(), bytes, alignment);
    } catch (const std::bad_alloc& error) {
      throw out_of_memory(error.what());
#if CCCL_VERSION >= 3001000
    } catch (const cuda::cuda_error& error) {
      constexpr int no_room = 2;  // cudaErrorMemoryAllocation.
      if (error.status() == no_room) {
        throw out_of_memory(error.what());
      }
      throw;
#endif
    }
  }

  void deallocate(void* pointer, std::size_t bytes, std::size_t alignment,
                  stream_ref stream) override {
    resource_->deallocate(stream.get(), pointer, bytes, alignment);
  }

 private:
  std::shared_ptr<Resource> resource_;  // It owns only what was a temporary.
};

LANEWISE_END_NAMESPACE
