// The bookkeeping of scratch slots. CUDA's one answer is feigned, so this needs no GPU.
#include "backend/cuda/scratch_store.hpp"

#include <cstdio>
#include <optional>

namespace {

namespace detail = lanewise::detail;

bool has_finished = false;

constexpr std::size_t slot_bytes = 4096;

/// Counts the slots that a store has to be given.
struct counted_store {
  detail::scratch_store store;
  int slot_count = 0;

  /// One call that holds two slots at once, and leaves both in flight.
  void call_on(std::optional<detail::stream_id> stream) {
    detail::scratch_slot* const held[] = {lease(stream), lease(stream)};
    for (detail::scratch_slot* const slot : held) {
      store.give_back(*slot, stream.has_value());
    }
  }

  detail::scratch_slot* lease(std::optional<detail::stream_id> stream) {
    detail::scratch_slot* const slot = store.take("test", slot_bytes, stream);
    slot_count += slot == nullptr ? 1 : 0;
    return slot != nullptr ? slot : store.add({nullptr, slot_bytes, nullptr}, stream);
  }
};

bool holds(bool is_true, const char* claim) {
  return is_true || std::printf("it is false that %s\n", claim) < 0;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name.
extern "C" cudaError_t __wrap_cudaEventQuery(cudaEvent_t /*event*/) {
  return has_finished ? cudaSuccess : cudaErrorNotReady;
}

int main() {  // NOLINT(bugprone-exception-escape): that would fail the test.
  counted_store slots;
  for (int i = 0; i < 1000; ++i) {
    slots.call_on(1);
  }
  bool is_right = holds(slots.slot_count == 2, "a busy stream reuses its slots");
  slots.call_on(2);
  is_right &= holds(slots.slot_count == 4, "another stream gets none of those");
  is_right &= holds(slots.store.take_unused("test").empty(), "none is unused");

  has_finished = true;
  slots.call_on(3);
  slots.call_on(std::nullopt);
  slots.call_on(1);
  is_right &= holds(slots.slot_count == 4, "any stream or graph takes those that have finished");
  is_right &= holds(slots.store.take_unused("test").size() == 4, "all are unused in the end");
  slots.call_on(1);
  is_right &= holds(slots.slot_count == 6, "those are forgotten");
  return is_right ? 0 : 1;
}
