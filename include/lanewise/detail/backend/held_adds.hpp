// Atomic adds that a CPU's thread holds back. One costs as much as ten plain ones, and waits for
// its line. So the thread keeps a small table of the words that it last added to, joins further
// amounts there, and makes the add when another word takes the slot, by when the line has arrived.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/atomics.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A thread holds adds back while it has one of these, and has made them all when that ends.
class held_adds {
 public:
  held_adds() { own().is_open = true; }
  held_adds(const held_adds&) = delete;
  held_adds& operator=(const held_adds&) = delete;

  ~held_adds() {
    table& held = own();
    if (held.is_used) {
      for (slot& each : held.slots) {
        each.turn_to(nullptr);
      }
    }
    held.is_open = held.is_used = false;
  }

  /// `cell->take_in(amount)`, now or later.
  template <int Count>
  static void add(integer_sums<Count>* cell, const integer_sums<Count>& amount) {
    table& held = own();
    if (!held.is_open) {
      cell->take_in(amount);
      return;
    }
    held.is_used = true;
    slot* const slots = held.slots + hash_of(cell) / Count * Count;
    for (int i = 0; i < Count; ++i) {
      if (slots[i].word != cell->words + i) {
        slots[i].turn_to(cell->words + i);
      }
      slots[i].sum += amount.words[i];
    }
  }

 private:
  static constexpr int slot_bits = 8;  // An estimate: 4 KiB, which stays in the L1 cache.

  struct slot {
    std::uint64_t* word;
    std::uint64_t sum;

    void turn_to(std::uint64_t* next) {
      __builtin_prefetch(next, 1);
      if (word != nullptr) {
        atomic_add(word, sum);
      }
      *this = {next, 0};
    }
  };

  struct table {
    slot slots[1 << slot_bits];
    bool is_open;
    bool is_used;
  };

  /// A grid's neighbours often lie a power of two apart, so all of the address counts.
  static std::size_t hash_of(const void* cell) {
    return reinterpret_cast<std::uintptr_t>(cell) * 0x9e3779b97f4a7c15 >> (64 - slot_bits);
  }

  static table& own() {
    static thread_local table held;
    return held;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
