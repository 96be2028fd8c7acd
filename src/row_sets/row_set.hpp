// A selection as kernels read it: a bit for each row, and counts from which any row finds its
// ordinal, which is the number of members before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/detail/tile/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// It covers one row more than the selection, so that the end has an ordinal too.
struct row_set {
  static constexpr int mask_rows = 64;
  static constexpr int group_masks = tuning::move_lanes;
  static constexpr int group_rows = group_masks * mask_rows;

  std::uint64_t* masks = nullptr;
  std::uint16_t* ordinals_in_group = nullptr;  ///< Of each mask's first row.
  std::uint64_t* group_ordinals = nullptr;
  bool is_complement = false;

  /// The rows that are not in this set.
  [[nodiscard]] row_set complement() const {
    return {masks, ordinals_in_group, group_ordinals, !is_complement};
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::uint64_t mask(std::size_t index) const {
    return is_complement ? ~masks[index] : masks[index];
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t ordinal_of_mask(std::size_t index) const {
    const std::size_t chosen = group_ordinals[index / group_masks] + ordinals_in_group[index];
    return is_complement ? index * mask_rows - chosen : chosen;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t ordinal(std::size_t row) const {
    const std::uint64_t earlier = (std::uint64_t{1} << row % mask_rows) - 1;
    return ordinal_of_mask(row / mask_rows) + cuda::std::popcount(mask(row / mask_rows) & earlier);
  }

  /// Calls `visit(row, count, members)` for each run of the rows from `first` to before `end` that
  /// one mask covers. The lowest bit of `members` is `row`'s.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_mask(std::size_t first, std::size_t end, Visit visit) const {
    for (std::size_t row = first; row < end; row += mask_rows - row % mask_rows) {
      std::uint64_t members = mask(row / mask_rows) >> row % mask_rows;
      members &= end - row < mask_rows ? (std::uint64_t{1} << (end - row)) - 1 : UINT64_MAX;
      visit(row, static_cast<int>(lesser(end - row, mask_rows - row % mask_rows)), members);
    }
  }

  /// Calls `visit(row)` for each member from `first` to before `end`, in order.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each(std::size_t first, std::size_t end, Visit visit) const {
    for_each_mask(first, end, [&](std::size_t row, int /*count*/, std::uint64_t left) {
      for (; left != 0; left &= left - 1) {
        visit(row + cuda::std::countr_zero(left));
      }
    });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
