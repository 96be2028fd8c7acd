// The part of a `row_set` that one block works on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/tile/stage.hpp>

#include "row_sets/row_set.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A tile of a `row_set`, in shared memory. Rows and ordinals count from the tile's first.
class row_window {
  struct alignas(8) half_mask {
    std::uint32_t bits;
    int ordinal;
  };

 public:
  template <int Rows>
  struct storage {
    half_mask halves[2 * (Rows / row_set::mask_rows + 1)];
  };

  /// It can be read after a barrier.
  template <int Rows>
  LANEWISE_DEVICE_INLINE row_window(const move_block& block, storage<Rows>& shared,
                                    const row_set& set, std::size_t first, int rows,
                                    std::size_t first_ordinal)
      : halves_(shared.halves), lead_(static_cast<unsigned>(first % row_set::mask_rows)) {
    block.for_each(
        quotient<row_set::mask_rows>(static_cast<int>(lead_) + rows + row_set::mask_rows - 1),
        [&](int i) {
          const std::uint64_t mask = set.mask(first / row_set::mask_rows + i);
          const auto ordinal =
              static_cast<int>(set.ordinal_of_mask(first / row_set::mask_rows + i) - first_ordinal);
          const auto low = static_cast<std::uint32_t>(mask);
          shared.halves[2 * i] = {low, ordinal};
          shared.halves[2 * i + 1] = {static_cast<std::uint32_t>(mask >> 32),
                                      ordinal + cuda::std::popcount(low)};
        });
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool holds(int row) const {
    return (halves_[(lead_ + row) / 32].bits & 1U << (lead_ + row) % 32) != 0;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE int ordinal(int row) const {
    const half_mask own = halves_[(lead_ + row) / 32];
    return own.ordinal + cuda::std::popcount(own.bits & ((1U << (lead_ + row) % 32) - 1));
  }

 private:
  const half_mask* halves_;
  unsigned lead_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
