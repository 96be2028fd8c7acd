// Lets a lane write a list of its own 16 bytes at a time. The L2 cache takes a step for each store
// to a sector however small, so single entries would take longer than the whole search for them.
#pragma once

#include <lanewise/detail/tile/stage.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Entry>
class word_writer {
 public:
  LANEWISE_DEVICE_INLINE explicit word_writer(Entry* first)
      : next_(first), held_count_(-quotient<sizeof(Entry)>(distance_to(first, word_bytes))) {}

  LANEWISE_DEVICE_INLINE void add(Entry entry) {
    LANEWISE_UNROLL
    for (int i = 0; i < word_entries; ++i) {
      held_[i] = i + 1 < word_entries ? held_[i + 1] : entry;
    }
    if (++held_count_ <= 0) {
      *next_++ = entry;
    } else if (held_count_ == word_entries) {
      move_block::store(reinterpret_cast<std::byte*>(next_), from_bytes<word>(held_));
      next_ += word_entries;
      held_count_ = 0;
    }
  }

  /// Writes the entries that fill no word.
  LANEWISE_DEVICE_INLINE void finish() {
    LANEWISE_UNROLL
    for (int i = 1; i < word_entries; ++i) {
      if (i <= held_count_) {
        next_[held_count_ - i] = held_[word_entries - i];
      }
    }
  }

 private:
  static constexpr int word_entries = word_bytes / sizeof(Entry);

  Entry* next_;
  int held_count_;                 // It is negative while entries come before the first word.
  Entry held_[word_entries] = {};  // The latest is last.
};

}  // namespace detail
LANEWISE_END_NAMESPACE
