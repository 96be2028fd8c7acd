// On the host a call has finished when its lease ends, so nothing is kept.
#include "backend/scratch.hpp"

#include <cstring>
#include <utility>

#include "backend/memory.hpp"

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

pinned_lease::pinned_lease(const call& /*caller*/, std::size_t bytes)
    : memory_(pool_resource()->allocate(bytes, least_alignment, {})) {}

pinned_lease::~pinned_lease() { pool_resource()->deallocate(memory_, 0, least_alignment, {}); }

}  // namespace detail
LANEWISE_END_NAMESPACE
