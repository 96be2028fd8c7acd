// Devices, streams and transfers, as each back end provides them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <optional>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Makes a device current while it lives, and then leaves the thread's context as it was. It also
/// lets this thread allocate and wait while some other stream is being captured, which CUDA forbids
/// by default.
class device_scope {
 public:
  device_scope(const char* operation, const stream_on_device& where);
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope();  // NOLINT(performance-trivially-destructible): only on the host back end.

  [[nodiscard]] int device() const noexcept { return device_; }

 private:
  void leave_context() const noexcept;

  int device_ = 0;
  [[maybe_unused]] bool has_pushed_ = false;
  [[maybe_unused]] int retained_device_ = any_device;
  [[maybe_unused]] int capture_mode_before_ = 0;
};

/// Shows an operation by name in a profiler, as an NVTX range in the domain `lanewise`.
class profiler_range {
 public:
  explicit profiler_range(const char* operation) noexcept;
  profiler_range(const profiler_range&) = delete;
  profiler_range& operator=(const profiler_range&) = delete;
  ~profiler_range();  // NOLINT(performance-trivially-destructible): only on the host back end.
};

/// The device that `pointer` is on, `any_device` if all reach it, or nothing if none does.
std::optional<int> device_of(const call& caller, const void* pointer);

/// Whether the user's code has left an error for `cudaGetLastError`.
bool has_pending_error() noexcept;

/// Whether the host may touch managed memory while a kernel is still running.
bool shares_managed_memory(const call& caller);

/// Whether the host may read and write device memory at `pointer`, which is then pinned or managed.
/// Never on the host back end, where that needs no waiting.
bool is_open_to_host(const call& caller, const void* pointer);

/// A zero that the call's device can read, for as long as its context lasts.
const std::int64_t* lasting_zero(const call& caller);

bool is_capturing(const call& caller);

/// Throws `cuda_error` during graph capture, and leaves the capture usable.
/// `reason` says what the call has to do.
void require_no_capture(const call& caller, const char* reason);

/// Makes later work on `later` follow the work so far on `earlier`. Does nothing if one is being
/// captured and the other is not part of the same capture.
void order_streams(const char* operation, stream_ref earlier, stream_ref later);

/// Makes the call's work follow the work so far on an operand's stream. Throws `cuda_error` if that
/// is part of a capture and the call is not, since the work would run before its operand is ready.
void follow_operand(const call& caller, stream_ref operand);

void wait(const call& caller);

/// Copies between host and device memory in stream order. It waits only for pageable memory.
void start_transfer(const call& caller, void* destination, const void* source, std::size_t bytes);

/// The same, and waits.
void transfer(const call& caller, void* destination, const void* source, std::size_t bytes);

}  // namespace detail
LANEWISE_END_NAMESPACE
