// What the lanes of a warp do together on the GPU, where any of them may be missing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/atomics.hpp>
#include <lanewise/detail/backend/bytes.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A thread's place in its warp, whatever the shape of its block.
LANEWISE_DEVICE_INLINE unsigned own_lane() {
  unsigned lane = 0;  // NOLINT(misc-const-correctness): the instruction writes it.
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// The value of the lane that is `distance` on. `present` names all the lanes that make this call.
template <class T>
LANEWISE_DEVICE_INLINE T shuffle_down(unsigned present, const T& value, int distance) {
  std::uint32_t quarters[(sizeof(T) + 3) / 4] = {};
  memcpy(quarters, &value, sizeof(T));
  for (std::uint32_t& quarter : quarters) {
    quarter = __shfl_down_sync(present, quarter, distance);
  }
  return from_bytes<T>(quarters);
}

template <class Cell, class Amount>
LANEWISE_DEVICE_INLINE void update_apart(Cell* cell, const Amount& amount) {
  cell->take_in(amount);
}

/// The cache takes a cell's two sums in one step if they come in one instruction. So in a full warp
/// two lanes share the one's cell, and then the other's.
template <class Cell>
LANEWISE_DEVICE_INLINE void update_apart(Cell* cell, const integer_sums<2>& amount) {
  if (__activemask() != ~0U) {
    cell->take_in(amount);
    return;
  }
  const bool is_even = own_lane() % 2 == 0;
  const auto address = reinterpret_cast<std::uintptr_t>(cell);
  const auto apart = static_cast<std::ptrdiff_t>(__shfl_xor_sync(~0U, address, 1) - address);
  auto* const theirs = reinterpret_cast<Cell*>(reinterpret_cast<std::byte*>(cell) + apart);
  const std::uint64_t given = __shfl_xor_sync(~0U, is_even ? amount.words[1] : amount.words[0], 1);
  const int side = is_even ? 0 : 1;
  (is_even ? cell : theirs)->add_to_word(side, is_even ? amount.words[0] : given);
  (is_even ? theirs : cell)->add_to_word(side, is_even ? given : amount.words[1]);
}

/// The runs of neighbouring lanes that have got here together with one cell.
class lane_runs {
 public:
  template <class Cell, class Amount>
  static LANEWISE_DEVICE_INLINE void update(Cell* cell, const Amount& amount) {
    const unsigned present = __activemask();
    const auto address = reinterpret_cast<std::uintptr_t>(cell);
    const unsigned followers =
        __ballot_sync(present, __shfl_up_sync(present, address, 1) == address) & present << 1;
    if (followers == 0) {
      update_apart(cell, amount);
    } else {
      lane_runs(present, followers).hand_in(cell, amount);
    }
  }

 private:
  LANEWISE_DEVICE_INLINE lane_runs(unsigned present, unsigned followers)
      : present_(present),
        followers_(followers),
        lane_(own_lane()),
        behind_(ones_at_end(followers >> lane_ >> 1)) {}

  static LANEWISE_DEVICE_INLINE int ones_at_end(unsigned bits) {
    return __ffs(static_cast<int>(~bits)) - 1;
  }

  /// A run's first lane gives the cell the amount of all.
  template <class Cell, class Amount>
  LANEWISE_DEVICE_INLINE void hand_in(Cell* cell, Amount amount) const {
    amount = join_pairs(join(amount, amount, 1));
    if (!is_among(followers_)) {
      cell->take_in(amount);
    }
  }

  /// Even lanes join the first sums, and odd lanes the second, which takes half the shuffles. A
  /// run's first two lanes then hand in one each.
  template <class Cell>
  LANEWISE_DEVICE_INLINE void hand_in(Cell* cell, const integer_sums<2>& amount) const {
    const auto side = static_cast<int>(lane_ % 2);
    const integer_sums<1> own{{side == 0 ? amount.words[0] : amount.words[1]}};
    const integer_sums<1> other{{side == 0 ? amount.words[1] : amount.words[0]}};
    const std::uint64_t of_previous = __shfl_up_sync(present_, other.words[0], 1);
    const std::uint64_t sum = join_pairs(join(own, other, 1)).words[0];
    if (!is_among(followers_ & followers_ << 1)) {
      cell->add_to_word(side, is_among(followers_) ? sum + of_previous : sum);
    }
    if (!is_among(followers_ | followers_ >> 1)) {
      cell->add_to_word(1 - side, other.words[0]);
    }
  }

  /// Given the amounts of each lane and the next, gives each lane that of the rest of its run.
  template <class Amount>
  [[nodiscard]] LANEWISE_DEVICE_INLINE Amount join_pairs(Amount amount) const {
    amount = join(amount, amount, 2);
    amount = join(amount, amount, 4);
    if (__any_sync(present_, behind_ >= 8) != 0) {
      amount = join(amount, amount, 8);
      amount = __any_sync(present_, behind_ >= 16) != 0 ? join(amount, amount, 16) : amount;
    }
    return amount;
  }

  /// `amount` with what the lane `distance` on offers, if that is in the same run.
  template <class Amount>
  [[nodiscard]] LANEWISE_DEVICE_INLINE Amount join(const Amount& amount, const Amount& offer,
                                                   int distance) const {
    const Amount further = shuffle_down(present_, offer, distance);
    return behind_ >= distance ? amount.with(further) : amount;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_among(unsigned lanes) const {
    return (lanes >> lane_ & 1) != 0;
  }

  unsigned present_;
  unsigned followers_;  // A bit for each lane that continues a run.
  unsigned lane_;
  int behind_;  // The lanes of its run that come after this one.
};

}  // namespace detail
LANEWISE_END_NAMESPACE
