// The order that the sorts find, and the offsets of their bins.
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "sorting/sorted_runs.hpp"
#include "sorting/tuning.hpp"
#include "support/sorted.hpp"

BOOST_AUTO_TEST_SUITE(sorts)

using namespace support;
using lanewise::device_array;
using lanewise::low_memory;
using lanewise::unchecked;
using ints = device_array<int>;
using row_array = device_array<std::size_t>;

namespace {

namespace detail = lanewise::detail;
namespace tuning = detail::tuning;

template <class Key>
constexpr std::size_t tile_pairs =
    tuning::sort_pairs_per_lane(sizeof(Key) + sizeof(std::uint32_t)) << tuning::sort_digit_bits;

template <class Key>
void check_argsort(std::mt19937_64& random) {
  using limits = std::numeric_limits<Key>;
  for (const std::size_t size : {0, 1, 300, 20011}) {
    std::vector<Key> keys(size);
    const std::array<Key, 8> edges{0,
                                   static_cast<Key>(-Key{}),
                                   limits::lowest(),
                                   limits::max(),
                                   limits::infinity(),
                                   static_cast<Key>(-limits::infinity()),
                                   limits::quiet_NaN(),
                                   limits::denorm_min()};
    for (Key& key : keys) {
      const std::uint64_t bits = random();
      key =
          random() % 4 == 0 ? edges[bits % edges.size()] : lanewise::detail::from_bytes<Key>(&bits);
    }
    guarded on_device(bytes_of(keys), sizeof(Key));
    row_array order;
    order.argsort_from(on_device.as<const Key>());
    BOOST_TEST((holds(order, order_of(keys)) && on_device.holds(bytes_of(keys))),
               size << " keys of " << sizeof(Key) << " bytes");
  }
}

/// Keys below `bin_count` that are random, equal, rising, falling and nearly sorted.
std::vector<std::vector<int>> keys_of_each_shape(std::size_t size, std::size_t bin_count,
                                                 std::mt19937_64& random) {
  const std::vector<int> any = random_keys(size, bin_count, random);
  std::vector<int> rising = any;
  std::sort(rising.begin(), rising.end());
  std::vector<int> nearly = rising;
  for (int& key : nearly) {
    key = static_cast<int>((key + (random() % 20 == 0 ? 64 : 0)) % bin_count);
  }
  return {any, std::vector(size, any[0]), rising, reversed(rising), nearly};
}

template <class Key>
detail::range range_of(device_array<Key>& array) {
  return {reinterpret_cast<std::byte*>(array.data()), array.size(), sizeof(Key), {}};
}

/// Whether a list in scratch holds those values.
template <class Value>
bool lists(const detail::position_list& list, const std::vector<Value>& values) {
  const lanewise::device_span<const Value> entries(static_cast<const Value*>(list.data), list.size);
  return list.is_wide == (sizeof(Value) == 8) && entries.to_host() == values;
}

/// Whether the order and the offsets are right.
template <class Key>
bool sorts_into_bins(const std::vector<int>& keys, std::size_t bin_count) {
  ints order;
  row_array offsets;
  order.argsort_from(device_array<Key>(std::vector<Key>(keys.begin(), keys.end())), bin_count,
                     offsets);
  const row_list expected = order_in_bins(keys, bin_count);
  return holds(order, {expected.begin(), expected.end()}) &&
         holds(offsets, starts_of(keys, bin_count));
}

/// Rising keys below 1000, in runs of that length, of which each tenth has another key.
std::vector<int> keys_in_runs(std::size_t size, std::size_t run_rows, std::mt19937_64& random) {
  std::vector<int> keys;
  for (std::size_t run = 0; keys.size() < size; ++run) {
    keys.insert(keys.end(), std::min(run_rows, size - keys.size()),
                static_cast<int>((run % 10 == 9 ? random() : run) % 1000));
  }
  return keys;
}

bool is_on_a_gpu(boost::unit_test::test_unit_id /*test*/) {
  const ints probe(1);
  return is_on_the_device(probe.data());
}

}  // namespace

BOOST_AUTO_TEST_CASE(keys_of_every_type_sort_stably) {
  std::mt19937_64 random(4);
  check_argsort<std::int8_t>(random);
  check_argsort<std::uint16_t>(random);
  check_argsort<int>(random);
  check_argsort<std::uint64_t>(random);
  check_argsort<std::int64_t>(random);
  check_argsort<float>(random);
  check_argsort<double>(random);
  ints order;
  order.argsort_from(device_array<bool>{true, false, true, false});
  BOOST_TEST(holds(order, {1, 3, 0, 2}));
  const ints backwards{5, 7, 6};
  order.argsort_from(backwards.reversed());
  BOOST_TEST(holds(order, {2, 0, 1}));
}

BOOST_AUTO_TEST_CASE(a_sort_borrows_16_bytes_a_row_from_its_target) {
  constexpr std::size_t size = 1 << 16;
  counting_resource resource;
  ints order(size, lanewise::no_init, {}, &resource);
  order.argsort_from(device_array<float>(size));
  const std::size_t borrowed = resource.peak_bytes - resource.live_bytes;
  BOOST_TEST((borrowed / size == 16 && order.get(9) == 9));
}

BOOST_AUTO_TEST_CASE(bins_get_their_offsets) {
  std::mt19937_64 random(6);
  for (const std::size_t size : {0, 1, 20011}) {
    for (const std::size_t bin_count : {1, 2, 255, 256, 257, 70000, 1 << 18}) {
      const std::vector<int> keys = random_keys(size, bin_count, random);
      const row_list expected = order_of(keys);
      const row_list starts = starts_of(keys, bin_count);
      row_array order;
      guarded offsets(byte_string(sizeof(int) * starts.size()), 4);
      order.argsort_from(ints(keys), bin_count, offsets.as<int>());
      BOOST_TEST((holds(order, expected) &&
                  offsets.holds(bytes_of(std::vector<int>(starts.begin(), starts.end())))));

      numbered rows = numbered_rows(size);
      row_array wide_offsets;
      rows.sort_by(device_array<std::int64_t>(std::vector<std::int64_t>(keys.begin(), keys.end())),
                   bin_count, wide_offsets, unchecked);
      BOOST_TEST(
          (has_rows(rows, {expected.begin(), expected.end()}) && holds(wide_offsets, starts)));
    }
  }
  ints order;
  ints offsets;
  order.argsort_from(ints(), 0, offsets);
  BOOST_TEST(holds(offsets, {0}));
  order.argsort_from(device_array<std::uint8_t>{255, 0}, 257,
                     offsets);  // More than a key can name.
  BOOST_TEST((holds(order, {1, 0}) && offsets.get(255) == 1 && offsets.get(256) == 2 &&
              offsets.get(257) == 2));
}

BOOST_AUTO_TEST_CASE(a_sort_from_another_table_takes_its_size) {
  numbered rows = numbered_rows(4);
  const ints keys{2, 0, 1, 0};
  numbered sorted;
  ints offsets;
  sorted.sort_from(rows, keys, 3, offsets);
  BOOST_TEST((has_rows(sorted, {1, 3, 2, 0}) && holds(offsets, {0, 2, 3, 4}) &&
              has_rows(rows, {0, 1, 2, 3})));

  rows.sort_from(sorted, sorted.second(), unchecked, low_memory);
  BOOST_TEST(has_rows(rows, {0, 1, 2, 3}));
  sorted.sort_from(rows, sorted.first());  // The keys are read before they are overwritten.
  BOOST_TEST(has_rows(sorted, {3, 0, 2, 1}));
  rows.sort_from(rows, keys);
  BOOST_TEST(has_rows(rows, {1, 3, 2, 0}));
  sorted.sort_from(numbered(), ints());
  BOOST_TEST(sorted.empty());

  ints kept{10, 11, 12, 13};
  const device_array<char> names{'a', 'b', 'c', 'd'};
  device_array<char> new_names;
  new_names.resize(4);
  lanewise::column_set(kept, new_names).sort_from(lanewise::column_set(kept, names), keys);
  BOOST_TEST((holds(kept, {11, 13, 12, 10}) && holds(new_names, {'b', 'd', 'c', 'a'})));
}

BOOST_AUTO_TEST_CASE(enums_sort_as_their_underlying_type) {
  enum class charge : std::int8_t { negative = -1, none, positive };
  enum species : std::uint8_t { electron, ion, neutral };
  ints order;
  ints offsets;
  order.argsort_from(device_array<charge>{charge::positive, charge::negative, charge::none});
  BOOST_TEST(holds(order, {1, 2, 0}));
  order.sort_by(device_array<species>{neutral, electron, neutral}, 3, offsets);
  BOOST_TEST((holds(order, {2, 1, 0}) && holds(offsets, {0, 1, 1, 3})));
  BOOST_TEST(throws<std::out_of_range>(
      [&] { order.argsort_from(device_array<charge>{charge::negative}, 3, offsets); }, {"key -1"}));
}

BOOST_AUTO_TEST_CASE(the_order_is_the_same_on_both_sides_of_each_threshold,
                     *boost::unit_test::label("long")) {
  constexpr std::size_t tile = tile_pairs<std::uint32_t>;
  constexpr std::size_t unscanned =
      tuning::unscanned_sort_shares.gpu * tuning::least_sort_tile_pairs;
  std::mt19937_64 random(7);
  for (const std::size_t size : {std::size_t{31}, std::size_t{33}, std::size_t{512},
                                 std::size_t{513}, tile, tile + 1, unscanned, unscanned + 1}) {
    for (const std::vector<int>& keys : keys_of_each_shape(size, 1 << 10, random)) {
      BOOST_TEST(sorts_into_bins<int>(keys, 1 << 10), size << " keys");
    }
  }
  for (const std::size_t bin_count : {tuning::one_tile_offsets - 1, tuning::one_tile_offsets}) {
    BOOST_TEST(sorts_into_bins<std::uint64_t>(random_keys(999, bin_count, random), bin_count));
  }
  for (const std::size_t size : {tile_pairs<std::uint64_t>, tile_pairs<std::uint64_t> + 1}) {
    std::vector<std::uint64_t> keys(size);
    std::generate(keys.begin(), keys.end(),
                  [&] { return random() | ~std::uint64_t{0} << random() % 64; });
    row_array order;
    order.argsort_from(device_array<std::uint64_t>(keys));
    BOOST_TEST(holds(order, order_of(keys)));
  }
}

BOOST_AUTO_TEST_CASE(a_share_has_several_tiles, *boost::unit_test::label("long")) {
  std::mt19937_64 random(3);
  const std::size_t size = tuning::most_sort_shares * tile_pairs<std::uint32_t> + 77;
  BOOST_TEST(sorts_into_bins<int>(random_keys(size, 100, random), 100));
}

BOOST_AUTO_TEST_CASE(the_sort_for_over_32_bits_of_rows_works_on_few) {
  std::mt19937_64 random(8);
  const std::vector<int> small = random_keys(20011, 1000, random);
  const auto check = [&](auto key, int key_bits) {
    std::vector<decltype(key)> raised(small.begin(), small.end());
    for (auto& each : raised) {
      each <<= key_bits - 10;
    }
    device_array<decltype(key)> keys(raised);
    const detail::call_frame frame("test", {}, {}, {});
    const detail::sorted_pairs pairs = detail::sort_in_passes(
        frame, detail::radix_keys::below(frame, range_of(keys), std::size_t{1} << key_bits), {},
        true);
    std::sort(raised.begin(), raised.end());
    BOOST_TEST((lists(pairs.keys, raised) && lists(pairs.order, order_of(small))));
  };
  check(std::uint32_t{}, 10);
  check(std::uint64_t{}, 40);
}

BOOST_AUTO_TEST_CASE(the_sort_by_runs_works_on_few_rows) {
  constexpr std::size_t longest = tuning::longest_run_rows;
  std::mt19937_64 random(9);
  const detail::call_frame frame("test", {}, {}, {});
  const auto check = [&](auto key, std::size_t size, std::size_t run_rows) {
    const std::vector<int> small = keys_in_runs(size, run_rows, random);
    device_array<decltype(key)> keys(std::vector<decltype(key)>(small.begin(), small.end()));
    row_array order(size);
    row_array offsets(1001);
    const std::array targets{range_of(order), range_of(offsets)};
    const auto sorted = detail::sort_by_runs(
        frame, {detail::position_list::of(range_of(keys)), 10, std::nullopt, {}},
        {targets.data(), &targets[1]});
    BOOST_TEST(sorted.has_value() == (run_rows >= tuning::least_mean_run_rows));
    BOOST_TEST(
        (!sorted || (holds(order, order_of(small)) && holds(offsets, starts_of(small, 1000)))),
        size << " keys in runs of " << run_rows);
  };
  for (const std::size_t run_rows :
       {std::size_t{3}, std::size_t{5}, longest - 1, longest + 1, 40 * longest}) {
    check(std::uint32_t{}, 64 * longest, run_rows);
    check(std::uint32_t{}, 40009, run_rows);
    check(std::uint64_t{}, 2049, run_rows);
  }
}

BOOST_AUTO_TEST_CASE(long_lists_sort_alike_by_runs_and_by_rows,
                     *boost::unit_test::precondition(is_on_a_gpu)) {
  constexpr std::size_t from = tuning::sort_by_runs_from_rows.gpu;
  std::mt19937_64 random(10);
  for (const auto& [size, run_rows] :
       {std::pair{from - 1, 16}, {from, 16}, {from + 77, 3}, {from + 77, 5}}) {
    std::vector<int> keys = keys_in_runs(size, run_rows, random);
    const row_list expected = order_in_bins(keys, 1000);
    BOOST_TEST(sorts_into_bins<std::int64_t>(keys, 1000));
    row_array rows(counting<std::size_t>(size));
    row_array offsets;
    rows.sort_by(ints(keys), 1000, offsets);
    BOOST_TEST((holds(rows, expected) && holds(offsets, starts_of(keys, 1000))));

    const row_list starts = offsets.to_host();
    keys[size - 5] = -3;
    BOOST_TEST(throws<std::out_of_range>([&] { rows.argsort_from(ints(keys), 1000, offsets); },
                                         {"key -3", std::to_string(size - 5).c_str()}));
    BOOST_TEST((holds(rows, expected) && holds(offsets, starts)));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_key_changes_nothing_on_any_path) {
  const auto check = [](auto bad, std::size_t size, std::size_t bin_count) {
    std::vector<decltype(bad)> keys(size);
    keys[size - 9] = keys[size - 2] = bad;
    ints order(size, 7);
    ints offsets(bin_count + 1, 7);
    BOOST_TEST(throws<std::out_of_range>(
        [&] { order.argsort_from(device_array<decltype(bad)>(keys), bin_count, offsets); },
        {("key " + std::to_string(bad) + " at position " + std::to_string(size - 9)).c_str()}));
    BOOST_TEST(
        (holds(order, std::vector(size, 7)) && holds(offsets, std::vector(bin_count + 1, 7))));
  };
  for (const std::size_t size : {100, 20011}) {
    for (const std::size_t bin_count : {100, 5000}) {
      check(static_cast<int>(bin_count), size, bin_count);
      check(std::int8_t{-1}, size, bin_count);
      check(std::uint16_t{5000}, size, bin_count);
      check(std::int64_t{1} << 32, size, bin_count);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
