// The bookkeeping of one context's scratch. A slot is found in constant time however many there
// are: by its size, and then as the stream's own, as an idle one, or as the longest in flight.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// CUDA's number for a stream. Unlike a handle, it is never reused.
using stream_id = unsigned long long;

class scratch_store;

struct scratch_slot {
  std::byte* memory;
  std::size_t bytes;
  cudaEvent_t last_use;                  ///< While it is in flight, earlier work may be using it.
  std::optional<stream_id> stream = {};  ///< Of its last lease, unless a graph had that.
  bool is_in_flight = false;
  scratch_store* store = nullptr;
  std::list<scratch_slot>::iterator place = {};  ///< In whichever of the store's lists holds it.
};

class scratch_store {
 public:
  /// A slot of that size which is idle, or in use only by earlier work on `stream`; or null.
  scratch_slot* take(const char* operation, std::size_t bytes, std::optional<stream_id> stream);

  /// Takes in a new slot, and leases it.
  scratch_slot* add(const scratch_slot& fresh, std::optional<stream_id> stream);

  /// Makes no CUDA call, so a graph may call it as it goes.
  void give_back(scratch_slot& slot, bool is_in_flight) noexcept;

  /// Gives up the slots that nothing is using.
  std::vector<scratch_slot> take_unused(const char* operation);

 private:
  /// The slots of one size.
  struct shelf {
    std::list<scratch_slot> leased;
    std::list<scratch_slot> idle;
    std::list<scratch_slot> in_flight;                            // The oldest first.
    std::unordered_multimap<stream_id, scratch_slot*> of_stream;  // A call may hold several.

    scratch_slot* hand_out(std::list<scratch_slot>& from, scratch_slot& slot,
                           std::optional<stream_id> stream);
    [[nodiscard]] scratch_slot* in_flight_on(stream_id stream) const;
    void forget_stream(const scratch_slot& slot);
  };

  std::mutex mutex_;
  std::unordered_map<std::size_t, shelf> shelves_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
