// Atomic adds that a CPU's thread holds back. One costs as much as ten plain ones, and waits for
// its line, the longer if other threads want it too. So the thread keeps a small table of the cells
// that it last added to, joins further amounts there, and makes the add when another cell takes the
// slot, by when the line has arrived.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/bytes.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// It starts as zeros.
template <class Cell, class Amount>
class held_adds {
 public:
  /// `cell->take_in(amount)`, now or by the time of `flush`.
  void add(Cell* cell, const Amount& amount) {
    // A grid's neighbours often lie a power of two apart, so all of the address counts.
    slot& own =
        slots_[reinterpret_cast<std::uintptr_t>(cell) * golden_multiplier >> (64 - slot_bits)];
    if (own.cell != cell) {
      own.turn_to(cell);
    }
    own.sum = own.sum.with(amount);
    if (++count_ == most_adds) {
      flush();
    }
  }

  void flush() {
    if (count_ > 0) {
      for (slot& each : slots_) {
        each.turn_to(nullptr);
      }
    }
    count_ = 0;
  }

 private:
  static constexpr int slot_bits = 8;  // An estimate: 4 or 8 KiB, which stay in the L1 cache.
  static constexpr std::size_t most_adds = std::size_t{1} << 29;  // No sum of so many overflows.

  struct slot {
    Cell* cell;
    Amount sum;

    void turn_to(Cell* next) {
      __builtin_prefetch(next, 1);
      if (cell != nullptr) {
        cell->take_in(sum);
      }
      *this = {next, {}};
    }
  };

  slot slots_[1 << slot_bits];
  std::size_t count_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
