// A selection as kernels read it: a bit for each row, and counts from which any row finds its rank,
// which is the number of members before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/tile/stage.hpp>

#include "backend/scratch.hpp"
#include "core/host_result.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// It covers one row more than the selection, so that the end has a rank too.
struct row_set {
  static constexpr int mask_rows = 64;
  static constexpr int group_masks = tuning::move_lanes;
  static constexpr int group_rows = group_masks * mask_rows;

  std::uint64_t* masks = nullptr;
  std::uint16_t* ranks_in_group = nullptr;  ///< Of each mask's first row.
  std::uint64_t* group_ranks = nullptr;
  bool is_complement = false;

  /// The rows that are not in this set.
  [[nodiscard]] row_set complement() const {
    return {masks, ranks_in_group, group_ranks, !is_complement};
  }

  [[nodiscard]] LANEWISE_DEVICE std::uint64_t mask(std::size_t index) const {
    return is_complement ? ~masks[index] : masks[index];
  }

  [[nodiscard]] LANEWISE_DEVICE std::size_t rank_of_mask(std::size_t index) const {
    const std::size_t chosen = group_ranks[index / group_masks] + ranks_in_group[index];
    return is_complement ? index * mask_rows - chosen : chosen;
  }

  [[nodiscard]] LANEWISE_DEVICE std::size_t rank(std::size_t row) const {
    const std::uint64_t earlier = (std::uint64_t{1} << row % mask_rows) - 1;
    return rank_of_mask(row / mask_rows) + cuda::std::popcount(mask(row / mask_rows) & earlier);
  }

  /// Calls `visit(row, count, members)` for each run of the rows from `first` to before `end` that
  /// one mask covers. The lowest bit of `members` is `row`'s.
  template <class Visit>
  LANEWISE_DEVICE void for_each_mask(std::size_t first, std::size_t end, Visit visit) const {
    for (std::size_t row = first; row < end; row += mask_rows - row % mask_rows) {
      std::uint64_t members = mask(row / mask_rows) >> row % mask_rows;
      members &= end - row < mask_rows ? (std::uint64_t{1} << (end - row)) - 1 : UINT64_MAX;
      visit(row, static_cast<int>(lesser(end - row, mask_rows - row % mask_rows)), members);
    }
  }

  /// Calls `visit(row)` for each member from `first` to before `end`, in order.
  template <class Visit>
  LANEWISE_DEVICE void for_each(std::size_t first, std::size_t end, Visit visit) const {
    for_each_mask(first, end, [&](std::size_t row, int /*count*/, std::uint64_t left) {
      for (; left != 0; left &= left - 1) {
        visit(row + cuda::std::countr_zero(left));
      }
    });
  }
};

/// A tile of a `row_set`, in shared memory. Rows and ranks count from the tile's first.
class row_window {
  struct alignas(8) half_mask {
    std::uint32_t bits;
    int rank;
  };

 public:
  template <int Rows>
  struct storage {
    half_mask halves[2 * (Rows / row_set::mask_rows + 1)];
  };

  /// It can be read after a barrier.
  template <int Rows>
  LANEWISE_DEVICE row_window(const move_block& block, storage<Rows>& shared, const row_set& set,
                             std::size_t first, int rows, std::size_t first_rank)
      : halves_(shared.halves), lead_(static_cast<unsigned>(first % row_set::mask_rows)) {
    block.for_each(
        quotient<row_set::mask_rows>(static_cast<int>(lead_) + rows + row_set::mask_rows - 1),
        [&](int i) {
          const std::uint64_t mask = set.mask(first / row_set::mask_rows + i);
          const auto rank =
              static_cast<int>(set.rank_of_mask(first / row_set::mask_rows + i) - first_rank);
          const auto low = static_cast<std::uint32_t>(mask);
          shared.halves[2 * i] = {low, rank};
          shared.halves[2 * i + 1] = {static_cast<std::uint32_t>(mask >> 32),
                                      rank + cuda::std::popcount(low)};
        });
  }

  [[nodiscard]] LANEWISE_DEVICE bool holds(int row) const {
    return (halves_[(lead_ + row) / 32].bits & 1U << (lead_ + row) % 32) != 0;
  }

  [[nodiscard]] LANEWISE_DEVICE int rank(int row) const {
    const half_mask own = halves_[(lead_ + row) / 32];
    return own.rank + cuda::std::popcount(own.bits & ((1U << (lead_ + row) % 32) - 1));
  }

 private:
  const half_mask* halves_;
  unsigned lead_;
};

/// Turns a selection of one row or more into a `row_set`, on the call's stream.
class counted_selection {
 public:
  struct totals {
    std::uint64_t chosen;
    std::uint64_t holes;  ///< The chosen rows among the first `size - chosen`.
  };

  /// It borrows `extra_bytes` more, for the caller.
  counted_selection(const call& caller, const selection& chosen, std::size_t extra_bytes = 0);

  [[nodiscard]] const row_set& rows() const noexcept { return rows_; }
  [[nodiscard]] std::byte* extra() const noexcept { return extra_; }

  /// Waits for them, but not for what has been launched since.
  totals read_totals();

 private:
  scratch_lease lease_;
  host_result result_;
  row_set rows_;
  std::byte* extra_ = nullptr;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
