// A radix sort from the least digit up. The first pass reads the keys where they lie, checks
// them and notes which bits differ, and the last writes the order where it is wanted.
#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <utility>

#include "sorting/bin_search.hpp"
#include "sorting/cpu_digit_pass.hpp"
#include "sorting/key_verdict.hpp"
#include "sorting/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

tile_plan plan_tiles(const call& caller, std::size_t size, std::size_t tile_capacity) {
  const std::size_t even =
      round_up(cuda::ceil_div(size, tuning::spread_sort_tiles), std::size_t{sort_lanes});
  const std::size_t wanted = std::max(even, tuning::least_sort_tile_pairs);
  const std::size_t tile_pairs =
      tuning::sorts_in_tiles.here() ? std::min(wanted, tile_capacity) : wanted;
  const auto tile_count = static_cast<unsigned>(cuda::ceil_div(size, tile_pairs));
  const unsigned share_tiles = cuda::ceil_div(tile_count, tuning::most_sort_shares);
  const unsigned share_count = cuda::ceil_div(tile_count, share_tiles);
  // A graph must get the same nodes at any length.
  const bool scans_shares =
      share_count > tuning::unscanned_sort_shares.here() || is_capturing(caller);
  return {size, tile_pairs, tile_count, share_tiles, share_count, scans_shares};
}

template <class Key, class Row>
sorted_pairs sort_as(const call_frame& frame, radix_keys& keys, const sort_targets& targets) {
  const call& caller = frame.caller();
  const tile_plan plan = plan_tiles(caller, keys.values.size, tile_sort<Key, Row>::capacity);
  radix_digit digit = radix_digit::lowest(
      0, keys.finds_bits ? std::min(keys.bits, tuning::sort_digit_bits) : keys.bits, keys.flips);
  const std::size_t share_bytes =
      (plan.share_count + std::size_t{1}) * digit.value_count() * sizeof(Row);
  const std::size_t tile_bytes =
      std::size_t{plan.tile_count} * digit.value_count() * sizeof(std::uint32_t);
  key_verdict<Key> verdict(caller, keys.check, keys.finds_bits, plan.share_count);

  sorted_pairs from{keys.values, {}, std::move(keys.copy)};
  sorted_pairs to;
  std::byte* counts = nullptr;  // They lie behind the pairs of the first pass, to save a loan.
  while (digit.shift < keys.bits) {
    const bool is_first = digit.shift == 0;
    const bool is_last = digit.next().shift >= keys.bits;
    if (to.order.data == nullptr) {
      to = {};  // A copy of the keys goes back first.
      to = sorted_pairs::borrow(frame, plan.size, sizeof(Key) == 8, sizeof(Row) == 8,
                                is_first ? share_bytes + tile_bytes : 0);
      counts = is_first ? to.extra() : counts;
    }
    const digit_pass<Key, Row> pass{plan, static_cast<const Key*>(from.keys.data), digit,
                                    reinterpret_cast<Row*>(counts),
                                    reinterpret_cast<std::uint32_t*>(counts + share_bytes)};
    launch(caller,
           digit_count_kernel<Key, Row>{pass, verdict.greatest(),
                                        is_first ? verdict.reports() : nullptr},
           plan.share_count);
    if (plan.scans_shares) {
      launch(caller, share_scan_kernel<Key, Row>{pass}, digit.value_count());
    }
    if (is_last) {  // The launches so far keep the card busy.
      verdict.require_good();
    }
    const position_writer write_row = is_last && targets.order != nullptr
                                          ? position_writer::of(*targets.order)
                                          : position_writer::of(to.order);
    launch(caller,
           digit_move_kernel<Key, Row>{pass, static_cast<const Row*>(from.order.data),
                                       to.memory.data<Key>(), write_row},
           plan.tile_count);
    std::swap(from, to);
    digit = digit.next();
    if (is_first && keys.finds_bits) {  // The wait hides behind this pass.
      verdict.require_good();
      keys.bits = verdict.bits();
      digit = radix_digit::lowest(digit.shift, keys.bits, keys.flips);
    }
  }
  if (targets.offsets != nullptr) {
    launch_bin_search(caller, from.keys, *targets.offsets);
  }
  return targets.order != nullptr ? sorted_pairs{} : std::move(from);
}

}  // namespace

sorted_pairs sort_in_passes(const call_frame& frame, radix_keys keys, const sort_targets& targets,
                            bool has_wide_rows) {
  using narrow = std::uint32_t;
  using wide = std::uint64_t;
  const auto sort = keys.values.is_wide
                        ? (has_wide_rows ? sort_as<wide, wide> : sort_as<wide, narrow>)
                        : (has_wide_rows ? sort_as<narrow, wide> : sort_as<narrow, narrow>);
  return sort(frame, keys, targets);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
