// The first half of every kernel that moves data: from global memory into shared memory.
//
// A range keeps its place within a cache line, so that its aligned words are aligned on both sides
// and a warp fetches four whole lines. The few bytes before and after them go one by one, since no
// byte outside the range may be read.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

using move_block = block<tuning::move_lanes>;

/// Shared memory for `Ranges` ranges that take `Bytes` in all.
template <int Bytes, int Ranges = 1>
struct alignas(tuning::line_bytes) staging_area {
  std::byte bytes[Bytes + Ranges * tuning::line_bytes];
};

struct staged_range {
  std::byte* slot;  ///< On a line of shared memory, with room for `bytes` and one line more.
  const std::byte* source;
  int bytes;

  /// Where the range's first byte lands.
  [[nodiscard]] LANEWISE_DEVICE std::byte* begin() const {
    return slot + phase(source, tuning::line_bytes);
  }
};

/// Copies `range_at(i)` for each `i` below `count`, and ends with a barrier.
template <class RangeAt>
LANEWISE_DEVICE void stage(const move_block& block, int count, RangeAt range_at) {
  if (!coalesces()) {
    block.for_each(count, [&](int i) {
      const staged_range range = range_at(i);
      memcpy(range.begin(), range.source, range.bytes);
    });
    return;
  }

  for (int i = 0; i < count; ++i) {
    const staged_range range = range_at(i);
    const int start = phase(range.source, tuning::line_bytes);
    block.for_each(quotient<word_bytes>(start + range.bytes), [&](int word_index) {
      const int offset = word_index * word_bytes;
      if (offset >= start) {
        block.fetch_word(range.slot + offset, range.source + (offset - start));
      }
    });
  }

  // These loads stall their lanes, so they come after every fetch has started.
  constexpr int edge_lanes = 2 * word_bytes;
  block.for_each(count * edge_lanes, [&](int lane) {
    const staged_range range = range_at(quotient<edge_lanes>(lane));
    const int head_bytes = distance_to(range.source, word_bytes);
    const int tail_bytes = phase(range.source + range.bytes, word_bytes);
    const int place = lane & (word_bytes - 1);
    const bool is_head = (lane & word_bytes) == 0;
    const int offset = is_head ? place : range.bytes - 1 - place;
    if (is_head ? offset < head_bytes && offset < range.bytes
                : place < tail_bytes && offset >= head_bytes) {
      range.begin()[offset] = range.source[offset];
    }
  });
  block.barrier();
}

/// Copies one range, and returns where it landed.
LANEWISE_DEVICE const std::byte* stage(const move_block& block, const staged_range& range) {
  stage(block, 1, [&](int /*only*/) { return range; });
  return range.begin();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
