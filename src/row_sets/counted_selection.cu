// Makes a `row_set` in two steps: one counts within each group of rows, and one across them. They
// are one launch while the groups are few. A user's function, or flags of more than a byte, take a
// launch before that to become bits.
#include <cuda/cmath>
#include <lanewise/detail/kernels/selections/mark.hpp>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "backend/block_scan.hpp"
#include "row_sets/counted_selection.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// One block turns the groups' counts into their ordinals, and sends the totals to the host.
struct group_totaller {
  row_set set;
  std::size_t size;
  std::size_t group_count;
  counted_selection::totals* result;

  template <int Lanes>
  LANEWISE_DEVICE_INLINE void operator()(const block<Lanes>& team) const {
    std::size_t chosen = 0;
    for (std::size_t done = 0; done < group_count; done += Lanes) {
      const auto groups = static_cast<int>(lesser<std::size_t>(group_count - done, Lanes));
      per_lane<unsigned, Lanes> ordinals;
      team.each_lane(Lanes, [&](int lane) {
        ordinals[lane] = lane < groups ? static_cast<unsigned>(set.group_ordinals[done + lane]) : 0;
      });
      const unsigned count = exclusive_scan(team, ordinals);
      team.each_lane(groups,
                     [&](int lane) { set.group_ordinals[done + lane] = chosen + ordinals[lane]; });
      chosen += count;
    }
    team.barrier();
    team.once([&] { *result = {chosen, set.ordinal(size - chosen)}; });
  }
};

/// A block counts one group, a mask for each lane. Flags of one byte are staged in whole lines, and
/// packed from there.
struct count_kernel {
  static constexpr int lanes = row_set::group_masks;
  static constexpr bool is_light = true;
  using shared_storage = staging_area<row_set::group_rows + word_bytes>;

  group_totaller totals;
  const std::byte* flags;  // If null, the masks are already written.
  unsigned* arrivals;      // Unless it is null, the block that finishes last finds the totals.

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const row_set& set = totals.set;
    const std::size_t first = std::size_t{block.index()} * row_set::group_rows;
    const std::size_t first_mask = std::size_t{block.index()} * lanes;
    const auto rows =
        static_cast<int>(lesser<std::size_t>(totals.size - first, row_set::group_rows));
    const std::byte* staged = nullptr;
    if (flags != nullptr) {
      const staged_range own{shared.bytes, flags + first, rows};
      start_staging(block, own);
      block.barrier();
      staged = own.begin();
    }

    per_lane<int, lanes> ordinals;
    block.each_lane(lanes, [&](int lane) {
      const int left = rows - lane * row_set::mask_rows;
      std::uint64_t mask = 0;
      if (left > 0) {
        mask = flags != nullptr ? pack(staged + lane * row_set::mask_rows, lane)
                                : set.masks[first_mask + lane];
        mask &= left < row_set::mask_rows ? (std::uint64_t{1} << left) - 1 : UINT64_MAX;
      }
      set.masks[first_mask + lane] = mask;
      ordinals[lane] = cuda::std::popcount(mask);
    });
    const int count = exclusive_scan(block, ordinals);
    block.each_lane(lanes, [&](int lane) {
      set.ordinals_in_group[first_mask + lane] = static_cast<std::uint16_t>(ordinals[lane]);
    });
    block.once([&] { set.group_ordinals[block.index()] = count; });
    if (arrivals != nullptr) {
      block.barrier();
      if (block.arrives_last(arrivals)) {
        totals(block);
      }
    }
  }

 private:
  /// Lanes start at different words of their flags, which puts their reads in different banks.
  static LANEWISE_DEVICE_INLINE std::uint64_t pack(const std::byte* own, int lane) {
    constexpr int words = row_set::mask_rows / word_bytes;
    std::uint64_t mask = 0;
    LANEWISE_UNROLL
    for (int turn = 0; turn < words; ++turn) {
      const int place = ((turn + (lane >> 1)) & (words - 1)) * word_bytes;
      const word sixteen = word_at(own + place);
      std::uint32_t bits = 0;
      LANEWISE_UNROLL
      for (int i = 0; i < 4; ++i) {
        bits |= nonzero_bytes(sixteen.quarters[i]) << 4 * i;
      }
      mask |= std::uint64_t{bits} << place;
    }
    return mask;
  }
};

struct total_kernel {
  static constexpr int lanes = 1024;
  static constexpr bool is_light = false;
  struct shared_storage {};

  group_totaller totals;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    totals(team);
  }
};

struct flag_test {
  bool chooses_zeros;

  template <class Flag>
  LANEWISE_DEVICE_INLINE bool operator()(Flag flag) const {
    return (flag == 0) == chooses_zeros;
  }
};

}  // namespace

counted_selection::counted_selection(const call_frame& frame, const selection& chosen,
                                     std::size_t extra_bytes)
    : result_(frame.caller(), sizeof(totals)) {
  const call& caller = frame.caller();
  const range& first = chosen.inputs[0];
  const std::size_t group_count = first.size / row_set::group_rows + 1;
  const std::size_t mask_count = group_count * row_set::group_masks;
  const std::size_t mask_bytes = mask_count * sizeof *rows_.masks;
  const std::size_t ordinal_bytes = mask_count * sizeof *rows_.ordinals_in_group;
  const std::size_t own_bytes =
      mask_bytes + ordinal_bytes + group_count * sizeof *rows_.group_ordinals;
  room_ = frame.borrow(own_bytes + extra_bytes);
  std::byte* const memory = room_.data();
  rows_ = {reinterpret_cast<std::uint64_t*>(memory),
           reinterpret_cast<std::uint16_t*>(memory + mask_bytes),
           reinterpret_cast<std::uint64_t*>(memory + mask_bytes + ordinal_bytes)};
  extra_ = memory + own_bytes;

  const std::byte* byte_flags = nullptr;
  if (chosen.function != nullptr) {
    (*chosen.function)(caller, chosen.inputs, memory);
  } else if (first.pitch == 1 && !chosen.chooses_zeros) {
    byte_flags = first.data;
  } else {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, uint128>(
        first.element_bytes, [&](auto flag) {
          launch_mark<decltype(flag)>(caller, chosen.inputs, flag_test{chosen.chooses_zeros},
                                      memory);
        });
  }
  const group_totaller totaller{rows_, first.size, group_count,
                                reinterpret_cast<totals*>(result_.data())};
  unsigned* const arrivals =
      room_.elements().size <= largest_kept_bytes ? room_.counters() : nullptr;
  launch(caller, count_kernel{totaller, byte_flags, arrivals}, group_count);
  if (arrivals == nullptr) {
    launch(caller, total_kernel{totaller}, 1);
  }
}

counted_selection::totals counted_selection::read_totals() {
  if (!found_) {
    result_.read(&found_.emplace(), sizeof found_->chosen);
  }
  return *found_;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
