// Where segments begin and end: at listed offsets, or at the multiples of a row's width.
//
// Both kinds are a rising list of places. The rank of a place is how many of them lie at or before
// it. For a run of whole segments, `find_mirrors` prepares a table while the run is being staged,
// and `write_run` then writes each element from the place of its mirror.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/tuning.hpp>

#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The most elements in a run of whole segments.
inline constexpr int max_run_size = tuning::segment_tile_bytes + tuning::short_segment_bytes;
static_assert(max_run_size < divisor::limit);

/// Some whole segments that a block reverses.
struct segment_run {
  staged_range range;
  std::size_t first;
  int size;
  std::size_t least_rank;  // The ranks of its places lie between these.
  std::size_t most_rank;
};

template <class Shape, class Mirror>
LANEWISE_DEVICE void store_mirrored(const move_block& block, const segment_run& run, Shape shape,
                                    Mirror mirror) {
  store_elements(block, const_cast<std::byte*>(run.range.source), shape, run.size,
                 [&](int i) { return run.range.begin() + mirror(i) * shape.bytes(); });
}

/// The rank of `place`, which is known to be from `least` to `most` and is likely to be `least`.
template <class Bounds>
LANEWISE_DEVICE std::size_t rank_among(const Bounds& bounds, std::size_t place, std::size_t least,
                                       std::size_t most) {
  for (std::size_t probe = least; least < most; probe = least + (most - least) / 2) {
    if (bounds[probe] <= place) {
      least = probe + 1;
    } else {
      most = probe;
    }
  }
  return least;
}

class row_bounds {
 public:
  struct mirror_table {};

  row_bounds() = default;
  row_bounds(std::size_t size, std::size_t width)
      : width_(width),
        count_(size / width + 1),
        short_width_(static_cast<int>(lesser<std::size_t>(width, divisor::limit))) {}

  [[nodiscard]] LANEWISE_DEVICE std::size_t size() const { return count_; }
  LANEWISE_DEVICE std::size_t operator[](std::size_t i) const { return i * width_; }

  [[nodiscard]] LANEWISE_DEVICE std::size_t rank(warp /*team*/, std::size_t place) const {
    return place / width_ + 1;
  }

  template <class... Unused>
  LANEWISE_DEVICE void find_mirrors(const Unused&... /*unused*/) const {}

  template <class Shape>
  LANEWISE_DEVICE void write_run(const move_block& block, const mirror_table& /*none*/,
                                 const segment_run& run, Shape shape) const {
    store_mirrored(block, run, shape, [&](int i) {
      return (2 * short_width_.divide(i) + 1) * short_width_.value() - 1 - i;
    });
  }

 private:
  std::size_t width_ = 1;
  std::size_t count_ = 0;
  divisor short_width_{1};
};

struct offset_list {
  position_list offsets;

  [[nodiscard]] LANEWISE_DEVICE std::size_t size() const { return offsets.size; }
  LANEWISE_DEVICE std::size_t operator[](std::size_t i) const { return offsets[i]; }

  /// The lanes probe 32 offsets at once, so a million take four trips to memory.
  [[nodiscard]] LANEWISE_DEVICE std::size_t rank(warp team, std::size_t place) const {
    std::size_t least = 0;
    for (std::size_t most = size(); least < most;) {
      const auto step = pieces<std::size_t>(most - least, warp_lanes);
      least += step * team.count_if([&](int lane) {
        const std::size_t probe = least + (lane + 1) * step - 1;
        return probe < most && offsets[probe] <= place;
      });
      most = lesser(most, least + step - 1);
    }
    return least;
  }
};

/// Finds each element's segment in a bitmap.
struct offset_bounds : offset_list {
  static constexpr int group_size = 32;

  /// What 32 neighbouring elements need to know of their segments.
  struct alignas(8) group {
    std::uint32_t starts;  // A bit for each, but the first, that begins a segment.
    std::uint16_t begin;   // Of the first one's segment.
    std::uint16_t end;     // Of the last one's.
  };
  using mirror_table = group[max_run_size / group_size + 1];

  LANEWISE_DEVICE void find_mirrors(const move_block& block, mirror_table& table,
                                    const segment_run& run) const {
    block.for_each(quotient<group_size>(run.size + group_size - 1), [&](int index) {
      const int start = index * group_size;
      std::size_t next = rank_among(*this, run.first + start, run.least_rank, run.most_rank);
      const auto in_run = [&](std::size_t i) { return static_cast<int>(offsets[i] - run.first); };
      const int begin = in_run(next - 1);
      std::uint32_t starts = 0;
      int end = in_run(next);
      for (; end < lesser(start + group_size, run.size); end = in_run(next)) {
        starts |= 1U << (end - start);
        next = rank_among(*this, run.first + end, next + 1, run.most_rank);
      }
      table[index] = {starts, static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end)};
    });
  }

  template <class Shape>
  LANEWISE_DEVICE void write_run(const move_block& block, const mirror_table& table,
                                 const segment_run& run, Shape shape) const {
    store_mirrored(block, run, shape, [&](int i) { return mirror(table, i); });
  }

 private:
  [[nodiscard]] static LANEWISE_DEVICE int mirror(const mirror_table& table, int i) {
    const group own = table[quotient<group_size>(i)];
    const int bit = i & (group_size - 1);
    const std::uint32_t before = own.starts << (group_size - 1 - bit);
    const std::uint32_t after = own.starts >> bit >> 1;
    const int begin = before != 0 ? i - cuda::std::countl_zero(before) : own.begin;
    const int end = after != 0 ? i + 1 + cuda::std::countr_zero(after) : own.end;
    return begin + end - 1 - i;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
