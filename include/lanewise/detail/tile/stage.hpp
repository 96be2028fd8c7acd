// Contiguous ranges between global and shared memory, at any offset.
//
// A range keeps its place within a cache line, so that its aligned words are aligned on both sides
// and a warp moves four whole lines. The few bytes before and after them go apart, since no
// byte outside the range may be touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/tuning.hpp>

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

/// Some bytes of global memory, and their place in shared memory.
class staged_range {
 public:
  const std::byte* source;
  int bytes;

  /// `slot` is on a line, and has room for `size` bytes and one line more.
  LANEWISE_DEVICE_INLINE staged_range(std::byte* slot, const std::byte* global, int size,
                                      int slot_alignment = tuning::line_bytes)
      : source(global), bytes(size), begin_(slot + bytes_past(global, slot_alignment)) {}

  /// The same with a word in place of a line, for many short ranges.
  static LANEWISE_DEVICE_INLINE staged_range on_word(std::byte* slot, const std::byte* global,
                                                     int size) {
    return {slot, global, size, word_bytes};
  }

  /// Where the first byte lies in shared memory.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::byte* begin() const { return begin_; }

  /// Calls `move(offset)` for each aligned word. `team` is a block or a warp.
  template <class Team, class Move>
  LANEWISE_DEVICE_INLINE void for_each_word(const Team& team, Move move) const {
    const int start = bytes_past(source, tuning::line_bytes);
    team.for_each(quotient<word_bytes>(start + bytes), [&](int word_index) {
      if (word_index * word_bytes >= start) {
        move(word_index * word_bytes - start);
      }
    });
  }

  /// Whether it is a whole number of aligned `T`s.
  template <class T>
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_whole() const {
    return ((bytes_past(source, sizeof(T)) | bytes) & (int{sizeof(T)} - 1)) == 0;
  }

  /// Calls `move(offset)` if one of the bytes outside those words falls to this lane of a warp.
  template <class Move>
  LANEWISE_DEVICE_INLINE void if_edge_byte(int lane, Move move) const {
    static_assert(warp_lanes == 2 * word_bytes);
    if (is_whole<word>()) {
      return;
    }
    const int head_bytes = distance_to(source, word_bytes);
    const int tail_bytes = bytes_past(source + bytes, word_bytes);
    const int place = lane & (word_bytes - 1);
    const bool is_head = (lane & word_bytes) == 0;
    const int offset = is_head ? place : bytes - 1 - place;
    if (is_head ? offset < head_bytes && offset < bytes
                : place < tail_bytes && offset >= head_bytes) {
      move(offset);
    }
  }

  template <class Team>
  LANEWISE_DEVICE_INLINE void fetch_words(const move_block& block, const Team& team) const {
    for_each_word(team, [&](int offset) { block.fetch<word>(begin_ + offset, source + offset); });
  }

 private:
  std::byte* begin_;
};

/// Loads of single bytes stall their lanes, so they come after every fetch has started.
template <class RangeAt>
LANEWISE_DEVICE_INLINE void load_edges(const move_block& block, int count, RangeAt range_at) {
  block.for_each(count * warp_lanes, [&](int lane) {
    const staged_range range = range_at(quotient<warp_lanes>(lane));
    range.if_edge_byte(lane, [&](int offset) {
      if (!range.is_whole<std::uint32_t>()) {
        range.begin()[offset] = range.source[offset];
      } else if (offset % 4 == 0) {
        block.fetch<std::uint32_t>(range.begin() + offset, range.source + offset);
      }
    });
  });
}

/// Starts to copy `range_at(i)` for each `i` below `count`. They have arrived after a barrier.
template <class RangeAt>
LANEWISE_DEVICE_INLINE void start_staging(const move_block& block, int count, RangeAt range_at) {
  LANEWISE_UNROLL
  for (int i = 0; i < count; ++i) {
    range_at(i).fetch_words(block, block);
  }
  load_edges(block, count, range_at);
}

/// The same for many short ranges: each warp takes its own.
template <class RangeAt>
LANEWISE_DEVICE_INLINE void start_staging_by_warp(const move_block& block, int count,
                                                  RangeAt range_at) {
  block.for_each_warp(count, [&](int i, warp team) { range_at(i).fetch_words(block, team); });
  load_edges(block, count, range_at);
}

LANEWISE_DEVICE_INLINE void start_staging(const move_block& block, const staged_range& range) {
  start_staging(block, 1, [&](int /*only*/) { return range; });
}

template <class RangeAt>
LANEWISE_DEVICE_INLINE void stage(const move_block& block, int count, RangeAt range_at) {
  start_staging(block, count, range_at);
  block.barrier();
}

/// Zeroes all the words of shared memory that the range lies in.
LANEWISE_DEVICE_INLINE void clear(const move_block& block, const staged_range& range) {
  const int start = bytes_past(range.source, word_bytes);
  block.for_each(quotient<word_bytes>(start + range.bytes + word_bytes - 1),
                 [&](int i) { move_block::store(range.begin() - start + i * word_bytes, word{}); });
}

/// The way back, for a range whose global memory may be written.
template <class Team>
LANEWISE_DEVICE_INLINE void unstage(const Team& team, const staged_range& range) {
  auto* const destination = const_cast<std::byte*>(range.source);
  range.for_each_word(team, [&](int offset) {
    move_block::store(destination + offset, move_block::load<word>(range.begin() + offset));
  });
  team.for_each(warp_lanes, [&](int lane) {
    range.if_edge_byte(lane, [&](int offset) { destination[offset] = range.begin()[offset]; });
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
