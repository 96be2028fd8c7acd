// On the host a call has finished when its lease ends. Only large blocks are kept, since the heap
// would map their pages anew.
#include "backend/scratch.hpp"

#include <cstdlib>
#include <cstring>
#include <cuda/std/bit>
#include <utility>

#include "backend/memory.hpp"
#include "backend/spares.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void scratch_lease::acquire(std::size_t bytes) {
  resource_ = bytes <= largest_kept_bytes ? pool_resource() : default_memory_resource();
  memory_ = static_cast<std::byte*>(resource_->allocate(bytes, least_alignment, caller_.stream));
  bytes_ = bytes;
  std::memset(memory_, 0, scratch_counter_bytes);
}

void scratch_lease::release() noexcept {
  if (std::byte* const memory = std::exchange(memory_, nullptr)) {
    resource_->deallocate(memory, bytes_, least_alignment, caller_.stream);
  }
}

block_lease::block_lease(const call& /*caller*/, std::size_t bytes, block_kind /*kind*/) {
  const auto allocate = [&] { return direct_resource()->allocate(bytes, least_alignment, {}); };
  if (bytes > largest_kept_bytes) {
    bytes = cuda::std::bit_ceil(bytes);
    origin_ = &immortal<spare_blocks>()[cuda::std::countr_zero(bytes)];
  }
  memory_ = origin_ != nullptr ? origin_->take(allocate) : allocate();
}

block_lease::~block_lease() { origin_ != nullptr ? origin_->put(memory_) : std::free(memory_); }

}  // namespace detail
LANEWISE_END_NAMESPACE
