// The scratch memory of reductions, as each back end provides it.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/call.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct scratch_slot;

/// Scratch for launches on the call's stream, which no other stream uses until they have finished.
/// During graph capture it goes on to belong to the graph.
class scratch_lease {
 public:
  scratch_lease(const call& caller, int device);
  scratch_lease(const scratch_lease&) = delete;
  scratch_lease& operator=(const scratch_lease&) = delete;
  ~scratch_lease();

  /// `scratch_partial_bytes` of device memory.
  [[nodiscard]] void* partials() const noexcept;

  /// `scratch_counter_bytes` of device memory that are zero. Each launch must leave them so.
  [[nodiscard]] unsigned* counters() const noexcept;

  /// `scratch_result_bytes` that kernels can write and the host can read.
  [[nodiscard]] std::byte* results();

  /// Says that the launches are done with the scratch, so any stream may have it at once.
  void mark_finished() noexcept { state_ = state::finished; }

 private:
  enum class state : unsigned char { in_flight, finished, owned_by_graph };

  call caller_;
  scratch_slot* slot_ = nullptr;
  state state_ = state::in_flight;
};

/// Frees the scratch that nothing is using.
void trim_scratch();

}  // namespace detail
LANEWISE_END_NAMESPACE
