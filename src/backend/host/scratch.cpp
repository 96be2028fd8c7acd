// On the host a call has finished when its scratch goes back. Only large blocks are kept, since the
// heap would map their pages anew.
#include "backend/scratch.hpp"

#include <cstdlib>
#include <cstring>
#include <cuda/std/bit>

#include "backend/alarms.hpp"
#include "backend/memory.hpp"
#include "backend/spares.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

kept_scratch::kept_scratch(const call& caller, std::size_t bytes)
    : caller_(caller), bytes_(scratch_counter_bytes + bytes) {
  void* const memory = pool_resource()->allocate(bytes_, least_alignment, caller.stream);
  counters_ = static_cast<unsigned*>(std::memset(memory, 0, scratch_counter_bytes));
  data_ = static_cast<std::byte*>(memory) + scratch_counter_bytes;
}

kept_scratch::~kept_scratch() {
  pool_resource()->deallocate(counters_, bytes_, least_alignment, caller_.stream);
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

std::shared_ptr<alarm_store> alarms_of(const call& /*caller*/) {
  return {std::shared_ptr<void>(), &immortal<alarm_store>()};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
