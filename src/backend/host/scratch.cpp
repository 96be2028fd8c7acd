// On the host a reduction has finished when its lease ends, so nothing is kept.
#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct alignas(256) scratch_slot {
  std::byte partials[scratch_partial_bytes];
  std::byte results[scratch_result_bytes];
  std::byte counters[scratch_counter_bytes] = {};
};

scratch_lease::scratch_lease(const call& caller, int /*device*/)
    : caller_(caller), slot_(new scratch_slot) {}

scratch_lease::~scratch_lease() { delete slot_; }

void* scratch_lease::partials() const noexcept { return slot_->partials; }

unsigned* scratch_lease::counters() const noexcept {
  return reinterpret_cast<unsigned*>(slot_->counters);
}

std::byte* scratch_lease::results() { return slot_->results; }

void trim_scratch() {}

}  // namespace detail
LANEWISE_END_NAMESPACE
