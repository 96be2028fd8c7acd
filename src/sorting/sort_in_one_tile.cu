// A sort of so few pairs that one block checks them, sorts them in shared memory by every digit
// that differs, and finds the bins there. Neighbouring lanes read and write neighbouring entries.
#include <cstdint>
#include <lanewise/detail/tile/search.hpp>

#include "sorting/bin_search.hpp"
#include "sorting/key_verdict.hpp"
#include "sorting/sorted_pairs.hpp"
#include "sorting/tile_sort.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Key>
struct one_tile_kernel {
  using tile = tile_sort<Key, std::uint32_t>;
  static constexpr int lanes = tile::lanes;
  static constexpr bool is_light = false;
  struct shared_storage {
    typename tile::shared_storage pairs;
    std::uint32_t has_fault;
    std::uint32_t bits;
  };

  const Key* keys;
  int size;
  int key_bits;
  radix_digit lowest;
  Key greatest;        // A key above it is a fault, after which nothing is written.
  key_report* report;  // May be null.
  position_writer write_row;
  Key* sorted_keys;  // May be null.
  position_writer write_offset;
  int offset_count;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    auto& pairs = shared.pairs.sorted;
    team.once([&] { shared.has_fault = shared.bits = 0; });
    team.barrier();
    team.each_lane(lanes, [&](int lane) {
      spread_keys<Key, tile::pairs_per_lane> held;
      held.load(keys, size, lane);
      held.check(greatest, shared.has_fault);
      const Key model = keys[0];
      Key differing = 0;
      held.for_each(size, lane, [&](int row, Key key) {
        differing |= key ^ model;
        pairs.keys[row] = key;
        pairs.rows[row] = row;
      });
      atomic_raise(&shared.bits, cuda::std::bit_width(differing));
    });
    team.barrier();
    const int bits = lesser(key_bits, static_cast<int>(shared.bits));
    if (report != nullptr) {
      team.once([&] { report_keys(report, shared.has_fault != 0, bits); });
    }
    if (shared.has_fault != 0) {
      return;
    }

    for (radix_digit digit = lowest; digit.shift < bits; digit = digit.next()) {
      tile sorter(team, shared.pairs, size, digit);
      sorter.load(
          [&](int i) { return sort_pair<Key, std::uint32_t>{pairs.keys[i], pairs.rows[i]}; });
      team.barrier();
      sorter.sort([](int /*value*/, int /*start*/) {});
    }

    team.for_each(size, [&](int i) {
      write_row(i, pairs.rows[i]);
      if (sorted_keys != nullptr) {
        sorted_keys[i] = pairs.keys[i];
      }
    });
    team.for_each(offset_count, [&](int bin) {
      write_offset(
          bin, partition_point(size, [&](int i) { return pairs.keys[i] < static_cast<Key>(bin); }));
    });
  }
};

template <class Key>
sorted_pairs sort_tile_of(const call_frame& frame, const radix_keys& keys,
                          const sort_targets& targets) {
  const call& caller = frame.caller();
  const range* const offsets = targets.offsets;
  const bool finds_bins = offsets != nullptr && offsets->size <= tuning::one_tile_offsets;
  const bool leaves_pairs = targets.order == nullptr || (offsets != nullptr && !finds_bins);
  sorted_pairs pairs = leaves_pairs
                           ? sorted_pairs::borrow(frame, keys.values.size, sizeof(Key) == 8, false)
                           : sorted_pairs{};

  key_verdict<Key> verdict(caller, keys.check, false, 1);
  launch(
      caller,
      one_tile_kernel<Key>{
          static_cast<const Key*>(keys.values.data), static_cast<int>(keys.values.size), keys.bits,
          radix_digit::lowest(0, keys.bits, keys.flips), verdict.greatest(), verdict.reports(),
          targets.order != nullptr ? position_writer::of(*targets.order)
                                   : position_writer::of(pairs.order),
          pairs.memory.data<Key>(), finds_bins ? position_writer::of(*offsets) : position_writer{},
          finds_bins ? static_cast<int>(offsets->size) : 0},
      1);
  verdict.require_good();
  if (offsets != nullptr && !finds_bins) {
    launch_bin_search(caller, pairs.keys, *offsets);
  }
  return targets.order != nullptr ? sorted_pairs{} : std::move(pairs);
}

}  // namespace

bool fits_one_tile(const position_list& keys) {
  const std::size_t capacity = keys.is_wide ? tile_sort<std::uint64_t, std::uint32_t>::capacity
                                            : tile_sort<std::uint32_t, std::uint32_t>::capacity;
  return keys.size <= capacity;
}

sorted_pairs sort_in_one_tile(const call_frame& frame, const radix_keys& keys,
                              const sort_targets& targets) {
  return (keys.values.is_wide ? sort_tile_of<std::uint64_t>
                              : sort_tile_of<std::uint32_t>)(frame, keys, targets);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
