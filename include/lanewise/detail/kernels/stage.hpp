// Contiguous ranges between global and shared memory, at any offset.
//
// A range keeps its place within a cache line, so that its aligned words are aligned on both sides
// and a warp moves four whole lines. The few bytes before and after them go one by one, since no
// byte outside the range may be touched.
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

/// The whole lines that a range of `bytes` may need.
LANEWISE_HOST_DEVICE constexpr int slot_bytes(int bytes) {
  return (quotient<tuning::line_bytes>(bytes + tuning::line_bytes - 1) + 1) * tuning::line_bytes;
}

struct staged_range {
  std::byte* slot;  ///< On a line of shared memory, with room for `bytes` and one line more.
  const std::byte* source;
  int bytes;

  /// Where the range's first byte lies in shared memory.
  [[nodiscard]] LANEWISE_DEVICE std::byte* begin() const {
    return slot + phase(source, tuning::line_bytes);
  }

  /// Calls `move(offset)` for each aligned word.
  template <class Move>
  LANEWISE_DEVICE void for_each_word(const move_block& block, Move move) const {
    const int start = phase(source, tuning::line_bytes);
    block.for_each(quotient<word_bytes>(start + bytes), [&](int word_index) {
      if (word_index * word_bytes >= start) {
        move(word_index * word_bytes - start);
      }
    });
  }

  /// Calls `move(offset)` if one of the bytes outside those words falls to this lane of a warp.
  template <class Move>
  LANEWISE_DEVICE void if_edge_byte(int lane, Move move) const {
    static_assert(warp_lanes == 2 * word_bytes);
    const int head_bytes = distance_to(source, word_bytes);
    const int tail_bytes = phase(source + bytes, word_bytes);
    const int place = lane & (word_bytes - 1);
    const bool is_head = (lane & word_bytes) == 0;
    const int offset = is_head ? place : bytes - 1 - place;
    if (is_head ? offset < head_bytes && offset < bytes
                : place < tail_bytes && offset >= head_bytes) {
      move(offset);
    }
  }
};

/// Starts to copy `range_at(i)` for each `i` below `count`. They have arrived after a barrier.
template <class RangeAt>
LANEWISE_DEVICE void start_staging(const move_block& block, int count, RangeAt range_at) {
  LANEWISE_UNROLL
  for (int i = 0; i < count; ++i) {
    const staged_range range = range_at(i);
    range.for_each_word(block, [&](int offset) {
      block.fetch<word>(range.begin() + offset, range.source + offset);
    });
  }

  // These loads stall their lanes, so they come after every fetch has started.
  block.for_each(count * warp_lanes, [&](int lane) {
    const staged_range range = range_at(quotient<warp_lanes>(lane));
    range.if_edge_byte(lane, [&](int offset) { range.begin()[offset] = range.source[offset]; });
  });
}

/// Starts to copy one range, and returns where it lands.
LANEWISE_DEVICE std::byte* start_staging(const move_block& block, const staged_range& range) {
  start_staging(block, 1, [&](int /*only*/) { return range; });
  return range.begin();
}

template <class RangeAt>
LANEWISE_DEVICE void stage(const move_block& block, int count, RangeAt range_at) {
  start_staging(block, count, range_at);
  block.barrier();
}

/// The way back: writes `bytes` that lie in `slot` as if they had been staged from `destination`.
LANEWISE_DEVICE void unstage(const move_block& block, std::byte* slot, std::byte* destination,
                             int bytes) {
  const staged_range range{slot, destination, bytes};
  range.for_each_word(block, [&](int offset) {
    move_block::store(destination + offset, move_block::load<word>(range.begin() + offset));
  });
  block.each_lane(warp_lanes, [&](int lane) {
    range.if_edge_byte(lane, [&](int offset) { destination[offset] = range.begin()[offset]; });
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
