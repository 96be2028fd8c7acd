// Numbers a few indices among many, so that memory for each follows their count and not their
// range. It is a hash table that any lane may add to. Which slot an index gets varies from run to
// run, so no result may depend on that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/backend/atomics.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct index_table {
  std::uint64_t* entries = nullptr;  ///< One more than a slot's index. They start as zeros.
  std::size_t slot_count = 0;

  /// At most half of the slots are taken, so a search is short.
  static std::size_t slots_for(std::size_t index_count) {
    return cuda::std::bit_ceil(2 * index_count);
  }

  struct place {
    std::size_t slot;
    bool was_there;
  };

  /// The slot of `index`, which takes a free one if it is new and `adds` holds.
  [[nodiscard]] LANEWISE_DEVICE_INLINE place find(std::uint64_t index, bool adds = true) const {
    for (std::size_t turn = hash_of(index);; ++turn) {
      const std::size_t slot = turn & (slot_count - 1);
      std::uint64_t entry = recent_value(entries + slot);
      if (entry == 0 && adds) {
        entry = atomic_claim(entries + slot, index + 1);
      }
      if (entry == 0 || entry == index + 1) {
        return {slot, entry != 0};
      }
    }
  }

  /// Only for a slot that is taken.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t index_in(std::size_t slot) const {
    return entries[slot] - 1;
  }

 private:
  /// One round would crowd the indices of some strides together.
  static LANEWISE_DEVICE_INLINE std::uint64_t hash_of(std::uint64_t index) {
    for (int round = 0; round < 2; ++round) {
      index *= golden_multiplier;
      index ^= index >> 32;
    }
    return index;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
