// The order that the sorts find, and the offsets of their bins.
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "sorting/short_sort.hpp"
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

constexpr std::size_t tile_pairs = tuning::short_sort_pairs_per_lane
                                   << tuning::short_sort_digit_bits;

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

/// Whether `sort(frame, job)` orders the keys, held in `Key`s, with their rows' numbers in
/// `Value`s.
template <class Key, class Value, class Sort>
bool sorts_pairs(const std::vector<int>& keys, int key_bits, Sort sort) {
  std::vector<Key> raised(keys.begin(), keys.end());
  for (Key& key : raised) {
    key <<= key_bits - 10;
  }
  std::array<lanewise::soa<Key, Value>, 2> sides{
      lanewise::soa<Key, Value>(device_array<Key>(raised),
                                device_array<Value>(counting<Value>(keys.size()))),
      lanewise::soa<Key, Value>(keys.size())};
  const detail::radix_sort job{keys.size(),
                               key_bits,
                               sizeof(Value) == 8,
                               {{{sides[0].first().data(), sides[0].second().data()},
                                 {sides[1].first().data(), sides[1].second().data()}}}};
  const auto& result = sides.at(sort(detail::call_frame("test", {}, {}, {}), job));
  const row_list order = order_of(keys);
  std::sort(raised.begin(), raised.end());
  return holds(result.first(), raised) && holds(result.second(), {order.begin(), order.end()});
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
  BOOST_TEST((resource.peak_bytes - resource.live_bytes == 16 * size && order.get(9) == 9));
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
  constexpr std::size_t longest = tuning::short_sort_pairs.gpu;
  constexpr std::size_t bin_count = 1 << 10;
  std::mt19937_64 random(7);
  for (const std::size_t size : {std::size_t{31}, std::size_t{33}, tile_pairs, tile_pairs + 1,
                                 16 * tile_pairs + 1, longest, longest + 1}) {
    for (const std::vector<int>& keys : keys_of_each_shape(size, bin_count, random)) {
      row_array order;
      row_array offsets;
      order.argsort_from(ints(keys), bin_count, offsets);
      BOOST_TEST((holds(order, order_of(keys)) && holds(offsets, starts_of(keys, bin_count))),
                 size << " keys");
    }
  }
}

// Outside a graph, no call gives a block several tiles.
BOOST_AUTO_TEST_CASE(the_short_sort_takes_any_length, *boost::unit_test::label("long")) {
  std::mt19937_64 random(3);
  const std::vector<int> keys =
      random_keys(tuning::short_sort_blocks * tile_pairs + 77, 1000, random);
  BOOST_TEST((sorts_pairs<std::uint32_t, std::uint32_t>(keys, 10, detail::launch_short_sort)));
}

BOOST_AUTO_TEST_CASE(the_sorts_for_over_32_bits_of_rows_work_on_few) {
  std::mt19937_64 random(8);
  const std::vector<int> keys = random_keys(20011, 1000, random);
  const auto long_sort = [](const detail::call_frame& frame, const detail::radix_sort& job) {
    const std::size_t bytes = job.scratch_bytes(frame.caller());
    return job.launch(frame.caller(), frame.borrow(bytes).data(), bytes);
  };
  for (const auto sort : {+long_sort, &detail::launch_short_sort}) {
    BOOST_TEST((sorts_pairs<std::uint32_t, std::uint64_t>(keys, 10, sort)));
    BOOST_TEST((sorts_pairs<std::uint64_t, std::uint64_t>(keys, 40, sort)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
