// A result that kernels write straight to host memory, which saves the latency of a copy.
#pragma once

#include <cstddef>

#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class host_result {
 public:
  host_result(const call& caller, std::size_t bytes);

  /// Waits if the result was never read, or a later call could take it for its own.
  ~host_result();

  host_result(const host_result&) = delete;
  host_result& operator=(const host_result&) = delete;

  /// For a kernel that has been launched by the time of `read`.
  [[nodiscard]] std::byte* data() const noexcept { return pinned_.data(); }

  /// Waits for the result, and copies it to `value`. If each `part_bytes` of it are written once,
  /// with one instruction, it returns as soon as they arrive, even if later kernels are queued.
  /// With zero it waits for the stream.
  void read(void* value, std::size_t part_bytes);

 private:
  [[nodiscard]] bool arrives_soon(std::size_t part_bytes) const;

  call caller_;
  std::size_t bytes_;
  block_lease pinned_;
  bool was_read_ = false;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
