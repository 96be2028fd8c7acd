// Tells each entry of a ragged table which list it is in. A warp takes one stretch of the entries,
// whatever the lists' lengths, and neighbouring lanes take neighbouring entries. Each searches the
// few offsets that lie within that stretch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/array>
#include <lanewise/detail/abi/ragged.hpp>
#include <lanewise/detail/tile/stage.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct entry_lists : entry_index {
  static constexpr int block_stretches = tuning::move_lanes / warp_lanes;
  static constexpr int block_entries = block_stretches * stretch_entries;

  [[nodiscard]] std::size_t block_count() const {
    return cuda::ceil_div(stretch_count, block_stretches);
  }

  /// Calls `visit(list, entry)` for each of a block's entries.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each(const move_block& block, Visit visit) const {
    const std::size_t first = std::size_t{block.index()} * block_stretches;
    const auto count =
        static_cast<int>(lesser<std::size_t>(stretch_count - first, block_stretches));
    block.for_each_warp(count, [&](int i, warp team) {
      const std::size_t stretch = first + i;
      const std::size_t start = lesser(stretch * stretch_entries, entry_count());
      const auto rest =
          static_cast<int>(lesser<std::size_t>(entry_count() - start, stretch_entries));
      if (rest == stretch_entries) {
        team.each_lane(
            [&](int lane) { visit_some<stretch_entries / warp_lanes>(stretch, lane, visit); });
      } else {
        team.for_each(rest, [&](int place) { visit_some<1>(stretch, place, visit); });
      }
    });
  }

  /// For a CPU: calls `visit(list, first, end)` for each list's part of a stretch.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_part(std::size_t stretch, Visit visit) const {
    std::size_t first = stretch * stretch_entries;
    const std::size_t last_end = lesser(first + stretch_entries, entry_count());
    for (std::size_t number = first_lists[stretch]; first < last_end; ++number) {
      const auto end = lesser<std::size_t>(offsets[number + 1], last_end);
      visit(number, first, end);
      first = end;
    }
  }

 private:
  /// Takes `Count` entries that lie a warp apart. Their searches go in step, so that their loads
  /// are in flight together.
  template <int Count, class Visit>
  LANEWISE_DEVICE_INLINE void visit_some(std::size_t stretch, int place, Visit& visit) const {
    const std::size_t entry = stretch * stretch_entries + place;
    cuda::std::array<std::size_t, Count> lists;
    lists.fill(first_lists[stretch]);
    for (std::size_t left = first_lists[stretch + 1] - lists[0] + 1; left > 1; left -= left / 2) {
      const std::int64_t* const further = offsets + left / 2;
      LANEWISE_UNROLL
      for (int i = 0; i < Count; ++i) {
        // That list starts within the stretch, so the low halves will do.
        const auto ahead = static_cast<int>(static_cast<std::uint32_t>(further[lists[i]]) -
                                            static_cast<std::uint32_t>(entry));
        lists[i] += ahead <= i * warp_lanes ? left / 2 : 0;
      }
    }
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      visit(lists[i], entry + i * warp_lanes);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
