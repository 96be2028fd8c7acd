// The cells that a block of the tally keeps in shared memory, because the L2 cache updates one
// address only once a clock. A block clears them, adds to those that it `holds`, and hands them in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>

#include "cells/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Amount>
struct no_cells {
  static LANEWISE_DEVICE_INLINE bool holds(std::size_t /*index*/) { return false; }
  LANEWISE_DEVICE_INLINE Amount* operator[](std::size_t /*index*/) const { return nullptr; }
};

/// Every cell, where they are few.
template <class Amount>
struct all_cells {
  static constexpr std::size_t capacity = tuning::private_cell_bytes / sizeof(Amount);

  Amount sums[capacity];

  static LANEWISE_DEVICE_INLINE bool holds(std::size_t /*index*/) { return true; }
  LANEWISE_DEVICE_INLINE Amount* operator[](std::size_t index) { return sums + index; }
};

/// The cells that a sample of the indices names. A cell that gets enough of the values to hold up
/// the L2 cache is all but sure to be among them.
template <class Amount>
struct sampled_cells {
  static constexpr int slot_bits = tuning::sampled_cell_bits;
  static constexpr int capacity = 1 << slot_bits;
  static constexpr std::uint64_t no_index = UINT64_MAX;

  Amount sums[capacity];
  std::uint64_t indices[capacity];

  LANEWISE_DEVICE_INLINE void clear(int slot) {
    sums[slot] = {};
    indices[slot] = no_index;
  }

  /// Any one of the indices that want a slot gets it.
  LANEWISE_DEVICE_INLINE void admit(std::uint64_t index) {
    atomic_exchange(indices + slot_of(index), index);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool holds(std::size_t index) const {
    return indices[slot_of(index)] == index;
  }
  LANEWISE_DEVICE_INLINE Amount* operator[](std::size_t index) { return sums + slot_of(index); }

 private:
  static LANEWISE_DEVICE_INLINE std::uint32_t slot_of(std::uint64_t index) {
    return static_cast<std::uint32_t>(index) *
               static_cast<std::uint32_t>(golden_multiplier >> 32) >>
           (32 - slot_bits);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
