// One pass of the radix sort. A first launch counts the digits of each share of the pairs, and of
// the share's tiles. From those counts a block of the last launch learns where the pairs of one
// tile belong, and moves them there. If the shares are many, a launch between adds their counts up.
//
// Neighbouring lanes read neighbouring pairs. A tile is sorted in shared memory before it is
// written, so neighbouring lanes write neighbouring pairs as far as those share a digit. Blocks
// that run together move neighbouring tiles, so they complete each other's sectors in the cache. A
// block that moved a whole share would take twice as long on random keys.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sorting/key_verdict.hpp"
#include "sorting/tile_sort.hpp"
#include "sorting/tuning.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// How a sort's pairs are cut up.
struct tile_plan {
  std::size_t size;
  std::size_t tile_pairs;
  unsigned tile_count;
  unsigned share_tiles;
  unsigned share_count;
  bool scans_shares;

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t start_of(unsigned tile) const {
    return tile * tile_pairs;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t size_of(unsigned tile) const {
    return lesser(size - start_of(tile), tile_pairs);
  }
};

/// What all the launches know. Each list of counts has one for each value of the digit.
template <class Key, class Row>
struct digit_pass : tile_plan {
  const Key* keys;
  radix_digit digit;
  Row* share_counts;  ///< Of each share. The scan makes them those before it, and adds the total.
  std::uint32_t* tile_counts;  ///< Of the pairs before each tile in its share.

  [[nodiscard]] LANEWISE_DEVICE_INLINE Row* of_share(unsigned share) const {
    return share_counts + (share << digit.bits);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::uint32_t* before_tile(unsigned tile) const {
    return tile_counts + (std::size_t{tile} << digit.bits);
  }

  struct value_counts {
    Row total;
    Row before_tile;
  };

  /// How many pairs have that value. It keeps so many loads in flight.
  template <unsigned Loads>
  [[nodiscard]] LANEWISE_DEVICE_INLINE value_counts counts_of(int value, unsigned tile) const {
    const unsigned own = tile / share_tiles;
    value_counts counts{0, before_tile(tile)[value]};
    if (scans_shares) {
      return {of_share(share_count)[value], of_share(own)[value] + counts.before_tile};
    }
    LANEWISE_NO_UNROLL
    for (unsigned done = 0; done < share_count; done += Loads) {
      LANEWISE_UNROLL
      for (unsigned i = 0; i < Loads; ++i) {
        const Row count = done + i < share_count ? of_share(done + i)[value] : 0;
        counts.total += count;
        counts.before_tile += done + i < own ? count : 0;
      }
    }
    return counts;
  }
};

/// A block counts one share.
template <class Key, class Row>
struct digit_count_kernel {
  using tile = tile_sort<Key, Row>;
  static constexpr int lanes = tile::lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    std::uint32_t counts[lanes];
    std::uint32_t has_fault;
    std::uint32_t bits;
  };

  digit_pass<Key, Row> pass;
  Key greatest;         ///< A key above it is a fault.
  key_report* reports;  ///< Gets one for each share, unless it is null.

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    per_lane<Key, lanes> differing;
    const Key model = pass.keys[0];
    team.each_lane(lanes, [&](int value) { differing[value] = shared.counts[value] = 0; });
    team.once([&] { shared.has_fault = shared.bits = 0; });
    const unsigned first = team.index() * pass.share_tiles;
    for (unsigned index = first; index < lesser(first + pass.share_tiles, pass.tile_count);
         ++index) {
      const auto size = static_cast<int>(pass.size_of(index));
      per_lane<spread_keys<Key, tile::pairs_per_lane>, lanes> held;
      team.each_lane(
          lanes, [&](int lane) { held[lane].load(pass.keys + pass.start_of(index), size, lane); });
      team.each_lane(pass.digit.value_count(),
                     [&](int value) { pass.before_tile(index)[value] = shared.counts[value]; });
      team.barrier();
      team.each_lane(lanes, [&](int lane) {
        held[lane].check(greatest, shared.has_fault);
        held[lane].for_each(size, lane, [&](int /*offset*/, Key key) {
          atomic_add(&shared.counts[pass.digit.of(key)], 1U);
          differing[lane] |= key ^ model;
        });
      });
      team.barrier();
    }
    team.each_lane(pass.digit.value_count(),
                   [&](int value) { pass.of_share(team.index())[value] = shared.counts[value]; });
    if (reports != nullptr) {
      team.each_lane(lanes, [&](int lane) {
        atomic_raise(&shared.bits, cuda::std::bit_width(differing[lane]));
      });
      team.barrier();
      team.once([&] {
        report_keys(reports + team.index(), shared.has_fault != 0, static_cast<int>(shared.bits));
      });
    }
  }
};

/// A block takes one value of the digit, and a lane one share.
template <class Key, class Row>
struct share_scan_kernel {
  static constexpr int lanes = tuning::most_sort_shares;
  static constexpr bool is_light = true;
  struct shared_storage {};

  digit_pass<Key, Row> pass;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    const auto count_of = [&](unsigned share) -> Row& {
      return pass.of_share(share)[team.index()];
    };
    per_lane<Row, lanes> counts;
    team.each_lane(lanes, [&](unsigned share) {
      counts[share] = share < pass.share_count ? count_of(share) : 0;
    });
    const Row total = exclusive_scan(team, counts);
    team.each_lane(pass.share_count, [&](unsigned share) { count_of(share) = counts[share]; });
    team.once([&] { count_of(pass.share_count) = total; });
  }
};

/// A block moves one tile.
template <class Key, class Row>
struct digit_move_kernel {
  using tile = tile_sort<Key, Row>;
  static constexpr int lanes = tile::lanes;
  static constexpr bool is_light = true;
  static constexpr int registers = 64;
  struct shared_storage {
    typename tile::shared_storage pairs;
    Row shifts[lanes];  ///< From a pair's place in the sorted tile to its place among all.
  };

  digit_pass<Key, Row> pass;
  const Row* rows;  ///< Null in the first pass, where a pair's row is its position.
  Key* moved_keys;
  position_writer write_row;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    const auto size = static_cast<int>(pass.size_of(team.index()));
    // A full tile gets code of its own, with no bounds to test.
    size == tile::capacity ? move(team, shared, tile::capacity) : move(team, shared, size);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE sort_pair<Key, Row> pair_at(std::size_t first, int i) const {
    return {(pass.keys + first)[i],
            rows != nullptr ? (rows + first)[i] : static_cast<Row>(first) + i};
  }

 private:
  LANEWISE_DEVICE_INLINE void move(const block<lanes>& team, shared_storage& shared,
                                   int size) const {
    tile pairs(team, shared.pairs, size, pass.digit);
    pairs.load([&](int i) { return pair_at(pass.start_of(team.index()), i); });
    per_lane<Row, lanes> starts;
    find_starts(team, starts);
    pairs.sort([&](int value, int start) { shared.shifts[value] = starts[value] - start; });
    team.each_lane(lanes, [&](int lane) { store(shared, lane, size); });
  }

  /// Gives the lane of each value the place of the tile's first such pair among all.
  LANEWISE_DEVICE_INLINE void find_starts(const block<lanes>& team,
                                          per_lane<Row, lanes>& starts) const {
    per_lane<Row, lanes> in_earlier_tiles;
    team.each_lane(lanes, [&](int value) {
      constexpr unsigned loads = 64 / sizeof(Row);
      const auto counts = value < pass.digit.value_count()
                              ? pass.template counts_of<loads>(value, team.index())
                              : typename digit_pass<Key, Row>::value_counts{};
      starts[value] = counts.total;
      in_earlier_tiles[value] = counts.before_tile;
    });
    exclusive_scan(team, starts);
    team.each_lane(lanes, [&](int value) { starts[value] += in_earlier_tiles[value]; });
  }

  LANEWISE_DEVICE_INLINE void store(const shared_storage& shared, int lane, int size) const {
    write_row.visit([&](auto* moved_rows) {
      LANEWISE_UNROLL
      for (int i = 0; i < tile::pairs_per_lane; ++i) {
        if (const int offset = i * lanes + lane; size == tile::capacity || offset < size) {
          const Key key = shared.pairs.sorted.keys[offset];
          const Row place = shared.shifts[pass.digit.of(key)] + offset;
          moved_keys[place] = key;
          moved_rows[place] = shared.pairs.sorted.rows[offset];
        }
      }
    });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
