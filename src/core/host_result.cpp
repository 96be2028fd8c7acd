#include "core/host_result.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>

#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Watching for a result to arrive saves 2 microseconds over waiting for the stream. After this
/// long that no longer counts, and CUDA's wait takes over, which can yield the core and report
/// errors.
constexpr int result_watch_microseconds = 1000;

/// Fills a result's place before the launch. A result of the same bits only takes the slower wait.
constexpr int unwritten = 0xa5;

bool has_arrived(const volatile std::byte* part, std::size_t bytes) {
  return std::any_of(part, part + bytes,
                     [](std::byte value) { return value != std::byte{unwritten}; });
}

}  // namespace

host_result::host_result(const call& caller, std::size_t bytes)
    : caller_(caller), bytes_(bytes), pinned_(caller, bytes) {
  std::memset(data(), unwritten, bytes);
}

host_result::~host_result() {
  try {
    if (!was_read_) {
      wait(caller_);
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the exception that is under way reports it.
  }
}

bool host_result::arrives_soon(std::size_t part_bytes) const {
  using clock = std::chrono::steady_clock;
  const auto deadline = clock::now() + std::chrono::microseconds(result_watch_microseconds);
  for (std::size_t done = 0; done < bytes_; done += part_bytes) {
    while (!has_arrived(data() + done, part_bytes)) {
      if (clock::now() >= deadline) {
        return false;
      }
    }
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

void host_result::read(void* value, std::size_t part_bytes) {
  if (part_bytes == 0 || !shares_managed_memory(caller_) || !arrives_soon(part_bytes)) {
    wait(caller_);
  }
  was_read_ = true;
  std::memcpy(value, data(), bytes_);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
