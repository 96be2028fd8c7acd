// A radix sort from the least digit up. A block owns one run of the pairs. In a pass's first launch
// it counts the digits of its run. In the second it adds up the counts of all the runs, which tell
// where its own pairs of each digit start, and moves them there a tile at a time.
//
// Neighbouring lanes read neighbouring pairs. They write them with no staging, so the writes are
// coalesced as far as neighbours share a digit, as nearly sorted keys do.
#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>

#include "backend/block_scan.hpp"
#include "sorting/short_sort.hpp"
#include "sorting/tuning.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// What both launches of a pass know. A block has a lane for each digit.
struct digit_pass {
  static constexpr int lanes = 1 << tuning::short_sort_digit_bits;
  static constexpr int pairs_per_lane = tuning::short_sort_pairs_per_lane;
  static constexpr int tile_pairs = lanes * pairs_per_lane;

  position_list keys;
  std::size_t run_pairs;  // Whole tiles.
  int shift;
  int digit_bits;
  std::uint32_t* counts;  // Of each digit, run after run.

  [[nodiscard]] LANEWISE_DEVICE int digit_count() const { return 1 << digit_bits; }

  [[nodiscard]] LANEWISE_DEVICE unsigned digit_of(std::uint64_t key) const {
    return static_cast<unsigned>(key >> shift) & (digit_count() - 1);
  }

  [[nodiscard]] LANEWISE_DEVICE std::uint32_t& count_of(unsigned run, int digit) const {
    return counts[(run << digit_bits) + digit];
  }

  /// Calls `visit(first, size)` for each tile of a run.
  template <class Visit>
  LANEWISE_DEVICE void for_each_tile(unsigned run, Visit visit) const {
    const std::size_t end = lesser((run + 1) * run_pairs, keys.size);
    for (std::size_t first = run * run_pairs; first < end; first += tile_pairs) {
      visit(first, static_cast<int>(lesser<std::size_t>(end - first, tile_pairs)));
    }
  }
};

struct digit_count_kernel : digit_pass {
  static constexpr bool is_light = false;
  struct shared_storage {
    std::uint32_t counts[lanes];
  };

  LANEWISE_DEVICE void operator()(block<lanes> team, shared_storage& shared) const {
    team.each_lane(lanes, [&](int digit) { shared.counts[digit] = 0; });
    team.barrier();
    for_each_tile(team.index(), [&](std::size_t first, int size) {
      team.each_lane(lanes, [&](int lane) {
        unsigned digits[pairs_per_lane];
        LANEWISE_UNROLL
        for (int i = 0; i < pairs_per_lane; ++i) {
          digits[i] = digit_of(keys[first + lesser(lane + i * lanes, size - 1)]);
        }
        LANEWISE_UNROLL
        for (int i = 0; i < pairs_per_lane; ++i) {
          if (lane + i * lanes < size) {
            atomic_add(&shared.counts[digits[i]], 1U);
          }
        }
      });
    });
    team.barrier();
    team.each_lane(digit_count(),
                   [&](int digit) { count_of(team.index(), digit) = shared.counts[digit]; });
  }
};

/// A warp holds one stretch of a tile, a row of 32 pairs after another. A pair's place is where the
/// tile's pairs of its digit start, plus those of the warps before, plus those before it in its
/// own.
struct digit_move_kernel : digit_pass {
  static constexpr bool is_light = false;
  static constexpr int warp_count = lanes / warp_lanes;
  using warp_tally = std::uint16_t[lanes];
  struct shared_storage {
    std::uint64_t starts[lanes];
    warp_tally tallies[warp_count];
  };

  position_list values;
  position_writer write_key;
  position_writer write_value;

  LANEWISE_DEVICE void operator()(block<lanes> team, shared_storage& shared) const {
    per_lane<std::uint64_t, lanes> next;  // The place for the run's next pair of the lane's digit.
    find_starts(team, next);
    for_each_tile(team.index(), [&](std::size_t first, int size) {
      per_lane<held_pairs, lanes> held;
      team.for_each_warp(warp_count, [&](int index, warp own) {
        load(own, index * warp_lanes, held, first, size);
        number(own, index * warp_lanes, held, size, shared.tallies[index]);
      });
      team.barrier();
      team.each_lane(digit_count(), [&](int digit) {
        shared.starts[digit] = next[digit];
        next[digit] += add_up_warps(shared, digit);
      });
      team.barrier();
      team.each_lane(lanes, [&](int lane) { store(shared, lane, held[lane], size); });
    });
  }

 private:
  struct held_pairs {
    std::uint64_t keys[pairs_per_lane];
    std::uint64_t values[pairs_per_lane];
    int ordinals[pairs_per_lane];  // The warp's earlier pairs of the same digit.
  };

  /// Where a lane's `i`-th pair lies in the tile.
  static LANEWISE_DEVICE int offset_of(int lane, int i) {
    const int in_warp = lane & (warp_lanes - 1);
    return (lane - in_warp) * pairs_per_lane + i * warp_lanes + in_warp;
  }

  LANEWISE_DEVICE void find_starts(const block<lanes>& team,
                                   per_lane<std::uint64_t, lanes>& starts) const {
    constexpr unsigned loads_in_flight = 16;
    per_lane<std::uint64_t, lanes> in_earlier_runs;
    team.each_lane(lanes, [&](int digit) {
      starts[digit] = in_earlier_runs[digit] = 0;
      for (unsigned done = 0; done < team.count() && digit < digit_count();
           done += loads_in_flight) {
        LANEWISE_UNROLL
        for (unsigned i = 0; i < loads_in_flight; ++i) {
          const std::uint32_t count = done + i < team.count() ? count_of(done + i, digit) : 0;
          starts[digit] += count;
          in_earlier_runs[digit] += done + i < team.index() ? count : 0;
        }
      }
    });
    exclusive_scan(team, starts);
    team.each_lane(lanes, [&](int digit) { starts[digit] += in_earlier_runs[digit]; });
  }

  LANEWISE_DEVICE void load(warp own, int first_lane, per_lane<held_pairs, lanes>& held,
                            std::size_t first, int size) const {
    own.each_lane([&](int lane) {
      LANEWISE_UNROLL
      for (int i = 0; i < pairs_per_lane; ++i) {
        const std::size_t pair = first + lesser(offset_of(first_lane + lane, i), size - 1);
        held[first_lane + lane].keys[i] = keys[pair];
        held[first_lane + lane].values[i] = values[pair];
      }
    });
  }

  /// Gives each pair of a warp its ordinal, and leaves the warp's count of each digit in `tally`.
  LANEWISE_DEVICE void number(warp own, int first_lane, per_lane<held_pairs, lanes>& held, int size,
                              warp_tally& tally) const {
    warp::barrier();  // Its lanes have read the tally of the tile before.
    own.for_each(digit_count(), [&](int digit) { tally[digit] = 0; });
    LANEWISE_UNROLL
    for (int i = 0; i < pairs_per_lane; ++i) {
      const auto digit = [&](int lane) { return digit_of(held[first_lane + lane].keys[i]); };
      const auto is_present = [&](int lane) { return offset_of(first_lane + lane, i) < size; };
      per_lane<std::uint32_t, warp_lanes> alike;
      find_alike(own, alike, own.vote(is_present), digit);
      warp::barrier();
      own.each_lane([&](int lane) {
        held[first_lane + lane].ordinals[i] =
            tally[digit(lane)] + cuda::std::popcount(alike[lane] & ((1U << lane) - 1));
      });
      warp::barrier();
      own.each_lane([&](int lane) {
        if (alike[lane] >> lane == 1) {  // The last of them.
          tally[digit(lane)] = static_cast<std::uint16_t>(held[first_lane + lane].ordinals[i] + 1);
        }
      });
    }
  }

  /// Gives each lane a bit for each of the `present` lanes that has its digit.
  template <class Digit>
  LANEWISE_DEVICE void find_alike(warp own, per_lane<std::uint32_t, warp_lanes>& alike,
                                  std::uint32_t present, Digit digit) const {
    own.each_lane([&](int lane) { alike[lane] = present; });
    LANEWISE_UNROLL
    for (int bit = 0; bit < tuning::short_sort_digit_bits; ++bit) {
      const auto has_bit = [&](int lane) { return (digit(lane) >> bit & 1) != 0; };
      const std::uint32_t with_bit = own.vote(has_bit);
      own.each_lane([&](int lane) { alike[lane] &= has_bit(lane) ? with_bit : ~with_bit; });
    }
  }

  /// Turns each warp's count of a digit into that of the warps before it, and returns the tile's.
  static LANEWISE_DEVICE int add_up_warps(shared_storage& shared, int digit) {
    int total = 0;
    LANEWISE_UNROLL
    for (warp_tally& tally : shared.tallies) {
      const int count = tally[digit];
      tally[digit] = static_cast<std::uint16_t>(total);
      total += count;
    }
    return total;
  }

  LANEWISE_DEVICE void store(const shared_storage& shared, int lane, const held_pairs& own,
                             int size) const {
    const warp_tally& in_earlier_warps = shared.tallies[quotient<warp_lanes>(lane)];
    LANEWISE_UNROLL
    for (int i = 0; i < pairs_per_lane; ++i) {
      if (offset_of(lane, i) < size) {
        const unsigned digit = digit_of(own.keys[i]);
        const std::size_t place = shared.starts[digit] + in_earlier_warps[digit] + own.ordinals[i];
        write_key(place, own.keys[i]);
        write_value(place, own.values[i]);
      }
    }
  }
};

}  // namespace

int launch_short_sort(const call_frame& frame, const radix_sort& job) {
  const int pass_count = cuda::ceil_div(job.key_bits, tuning::short_sort_digit_bits);
  const int digit_bits = cuda::ceil_div(job.key_bits, pass_count);
  const std::size_t run_pairs = round_up(cuda::ceil_div(job.size, tuning::short_sort_blocks),
                                         std::size_t{digit_pass::tile_pairs});
  const std::size_t run_count = cuda::ceil_div(job.size, run_pairs);
  const loan counts = frame.borrow({run_count << digit_bits, sizeof(std::uint32_t)});

  for (int i = 0; i < pass_count; ++i) {
    const radix_sort::side from = job.sides[i % 2];
    const radix_sort::side to = job.sides[1 - i % 2];
    const digit_pass pass{{from.keys, job.size, job.has_wide_keys()},
                          run_pairs,
                          i * digit_bits,
                          digit_bits,
                          counts.data<std::uint32_t>()};
    launch(frame.caller(), digit_count_kernel{pass}, run_count);
    launch(frame.caller(),
           digit_move_kernel{pass,
                             {from.values, job.size, job.has_wide_values},
                             {to.keys, job.has_wide_keys()},
                             {to.values, job.has_wide_values}},
           run_count);
  }
  return pass_count % 2;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
