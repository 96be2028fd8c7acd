// The step that every sort on a GPU repeats: a block sorts a tile of pairs by one digit, stably.
//
// A warp holds one stretch of the tile, so that it reads 32 neighbouring pairs at a time. A pair's
// place is where the tile's pairs of its digit start, plus those of the warps before, plus those
// before it in its own warp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/bit>

#include "backend/block_scan.hpp"
#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A block has a lane for each value of a digit.
inline constexpr int sort_lanes = 1 << tuning::sort_digit_bits;

/// Which bits of the keys a pass sorts by.
struct radix_digit {
  int shift;
  int bits;
  std::uint64_t flips;  ///< As in `radix_keys`.

  /// The lowest of as few digits as cover the bits from `first` to `end`, which are all alike in
  /// width.
  static radix_digit lowest(int first, int end, std::uint64_t flips) {
    const int count = end > first ? end - first : 1;
    return {first, cuda::ceil_div(count, cuda::ceil_div(count, tuning::sort_digit_bits)), flips};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE radix_digit next() const {
    return {shift + bits, bits, flips};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int value_count() const { return 1 << bits; }

  template <class Key>
  [[nodiscard]] LANEWISE_DEVICE_INLINE unsigned of(Key key) const {
    return (static_cast<unsigned>(key >> shift) ^ static_cast<unsigned>(flips >> shift)) &
           (value_count() - 1);
  }
};

/// A lane's keys of a tile, where neighbouring lanes hold neighbouring keys.
template <class Key, int Count>
class spread_keys {
 public:
  LANEWISE_DEVICE_INLINE void load(const Key* tile, int size, int lane) {
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      keys_[i] = i * sort_lanes < size - lane ? (tile + lane)[i * sort_lanes] : 0;
    }
  }

  /// Sets `has_fault`, which the block shares, if one is above `greatest`.
  LANEWISE_DEVICE_INLINE void check(Key greatest, std::uint32_t& has_fault) const {
    bool is_above = false;
    LANEWISE_UNROLL
    for (const Key key : keys_) {
      is_above = is_above || key > greatest;
    }
    if (is_above) {
      atomic_or(&has_fault, 1U);
    }
  }

  /// Calls `visit(offset, key)`.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each(int size, int lane, Visit visit) const {
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (i * sort_lanes < size - lane) {
        visit(i * sort_lanes + lane, keys_[i]);
      }
    }
  }

 private:
  Key keys_[Count];
};

/// A key and the number of its row.
template <class Key, class Row>
struct sort_pair {
  Key key;
  Row row;
};

template <class Key, class Row>
class tile_sort {
 public:
  static constexpr int lanes = sort_lanes;
  static constexpr int warp_count = lanes / warp_lanes;
  static constexpr int pairs_per_lane = tuning::sort_pairs_per_lane(sizeof(Key) + sizeof(Row));
  static constexpr int capacity = lanes * pairs_per_lane;

  using warp_tally = std::uint16_t[lanes];
  union shared_storage {
    warp_tally tallies[warp_count];
    struct {
      Key keys[capacity];
      Row rows[capacity];
    } sorted;
  };

  LANEWISE_DEVICE_INLINE tile_sort(const block<lanes>& team, shared_storage& shared, int size,
                                   radix_digit digit)
      : team_(team),
        shared_(shared),
        size_(size),
        turns_(quotient<lanes>(size + lanes - 1)),
        digit_(digit) {}

  /// Takes the pairs `read(i)` into registers. If those lie in `shared`, a barrier must follow.
  template <class Read>
  LANEWISE_DEVICE_INLINE void load(Read read) {
    team_.each_lane(lanes, [&](int lane) { load_lane(lane, read); });
  }

  /// Leaves them in `shared.sorted`. It tells the lane of each value of the digit where those pairs
  /// start, by `note(value, start)`, and ends with a barrier.
  template <class Note>
  LANEWISE_DEVICE_INLINE void sort(Note note) {
    team_.for_each_warp(warp_count, [&](int index, warp own) { number_within(own, index); });
    team_.barrier();
    find_starts(note);
    team_.barrier();
    team_.each_lane(lanes, [&](int lane) {
      const warp_tally& starts = shared_.tallies[quotient<warp_lanes>(lane)];
      each_turn([&](int i) { held_[lane][i].place += starts[digit_.of(held_[lane][i].key)]; });
    });
    team_.barrier();
    team_.each_lane(lanes, [&](int lane) {
      each_turn([&](int i) {
        shared_.sorted.keys[held_[lane][i].place] = held_[lane][i].key;
        shared_.sorted.rows[held_[lane][i].place] = held_[lane][i].row;
      });
    });
    team_.barrier();
  }

 private:
  struct held_pair : sort_pair<Key, Row> {
    int place;
  };
  using held_pairs = cuda::std::array<held_pair, pairs_per_lane>;

  /// Calls `body(i)` for each pair that a lane holds.
  template <class Body>
  LANEWISE_DEVICE_INLINE void each_turn(Body body) const {
    LANEWISE_UNROLL
    for (int i = 0; i < pairs_per_lane; ++i) {
      if (i < turns_) {
        body(i);
      }
    }
  }

  /// The lanes past the tile's end hold the key that sorts last, and so stay behind all others.
  template <class Read>
  LANEWISE_DEVICE_INLINE void load_lane(int lane, Read read) {
    const int in_warp = lane & (warp_lanes - 1);
    const int first = (lane - in_warp) * turns_ + in_warp;
    const int end = lesser(size_, first + turns_ * warp_lanes);
    const sort_pair<Key, Row> spare{static_cast<Key>(~digit_.flips), 0};
    LANEWISE_UNROLL
    for (int i = 0; i < pairs_per_lane; ++i) {
      const int offset = first + i * warp_lanes;
      const sort_pair<Key, Row> pair = size_ == capacity || offset < end ? read(offset) : spare;
      held_[lane][i].key = pair.key;
      held_[lane][i].row = pair.row;
    }
  }

  /// Gives each pair its place among the warp's pairs of its digit, and tallies those.
  LANEWISE_DEVICE_INLINE void number_within(warp own, int index) {
    warp_tally& tally = shared_.tallies[index];
    own.for_each(digit_.value_count(), [&](int value) { tally[value] = 0; });
    const auto held = [&](int lane) -> held_pairs& { return held_[index * warp_lanes + lane]; };
    each_turn([&](int i) {
      const auto value = [&](int lane) { return digit_.of(held(lane)[i].key); };
      per_lane<std::uint32_t, warp_lanes> alike;
      own.find_alike<tuning::sort_digit_bits>(alike, value);
      warp::barrier();
      own.each_lane([&](int lane) {
        held(lane)[i].place =
            tally[value(lane)] + cuda::std::popcount(alike[lane] & ((1U << lane) - 1));
      });
      warp::barrier();
      own.each_lane([&](int lane) {
        if (alike[lane] >> lane == 1) {  // The last of them.
          tally[value(lane)] = static_cast<std::uint16_t>(held(lane)[i].place + 1);
        }
      });
    });
  }

  /// Turns each warp's tally of a digit into the place of its first such pair.
  template <class Note>
  LANEWISE_DEVICE_INLINE void find_starts(Note note) {
    per_lane<int, lanes> starts;
    team_.each_lane(lanes, [&](int value) {
      starts[value] = 0;
      if (value < digit_.value_count()) {
        LANEWISE_UNROLL
        for (const warp_tally& tally : shared_.tallies) {
          starts[value] += tally[value];
        }
      }
    });
    exclusive_scan(team_, starts);
    team_.each_lane(digit_.value_count(), [&](int value) {
      int next = starts[value];
      LANEWISE_UNROLL
      for (warp_tally& tally : shared_.tallies) {
        const int count = tally[value];
        tally[value] = static_cast<std::uint16_t>(next);
        next += count;
      }
      note(value, starts[value]);
    });
  }

  block<lanes> team_;
  shared_storage& shared_;
  int size_;
  int turns_;  // The pairs that each lane holds.
  radix_digit digit_;
  per_lane<held_pairs, lanes> held_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
