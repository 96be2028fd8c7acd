// Scratch that a call has borrowed from its frame.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/range.hpp>
#include <memory>
#include <optional>

#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Device memory for launches on the frame's stream, aligned to `least_alignment`. It may go back
/// as soon as those are enqueued, and must not outlive the frame.
class loan {
 public:
  /// Holds nothing.
  loan() = default;

  explicit operator bool() const noexcept { return elements_.data != nullptr; }

  /// As many as were asked for. Their values are unspecified.
  [[nodiscard]] const range& elements() const noexcept { return elements_; }

  template <class T = std::byte>
  [[nodiscard]] T* data() const noexcept {
    return reinterpret_cast<T*>(elements_.data);
  }

  // These are those of `kept_scratch`, for a loan of at most `largest_kept_bytes`.
  [[nodiscard]] unsigned* counters() const noexcept { return kept_->counters(); }
  void mark_finished() noexcept { kept_->mark_finished(); }

  /// During graph capture: ends the loan, but leaves the memory to the caller's later launches.
  [[nodiscard]] std::byte* leave_to_graph() && noexcept {
    kept_->keep_apart();
    return data();
  }

 private:
  friend class call_frame;

  range elements_{};
  std::unique_ptr<kept_scratch> kept_;
  std::optional<buffer> from_resource_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
