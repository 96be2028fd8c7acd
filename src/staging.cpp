#include "staging.hpp"

#include <atomic>
#include <lanewise/detail/tuning.hpp>

#include "backend/memory.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

std::atomic<std::byte*> kept{nullptr};

}  // namespace

void keep_staging::operator()(std::byte* memory) const noexcept {
  if (std::byte* const other = kept.exchange(memory)) {
    free_pinned(other);
  }
}

staging_lease borrow_staging(const char* operation) {
  std::byte* const memory = kept.exchange(nullptr);
  return staging_lease(memory != nullptr ? memory
                                         : allocate_pinned(operation, tuning::staging_bytes));
}

void trim_staging() noexcept { keep_staging{}(nullptr); }

}  // namespace detail
LANEWISE_END_NAMESPACE
