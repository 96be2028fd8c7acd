// `sort_by_key` on lanewise's kernels, which needs no nvcc. Some releases of Thrust sort wrongly on
// a CPU, so the reference is `std::stable_sort`.
#include <cmath>
#include <limits>
#include <stdexcept>

#include "adapters/against_thrust.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(drop_in_sorts)

using lanewise::device_array;
using support::counting;
using support::holds;

namespace {

template <class Key, class Compare>
std::vector<int> stable_order(const std::vector<Key>& keys, Compare compare) {
  std::vector<int> order = counting<int>(keys.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return compare(keys[a], keys[b]); });
  return order;
}

template <class Key>
bool has_order(const std::vector<Key>& found, const std::vector<Key>& keys,
               const std::vector<int>& order) {
  return std::equal(found.begin(), found.end(), order.begin(), order.end(),
                    [&](Key key, int row) { return support::same_bits<Key>(key, keys[row]); });
}

template <class Key, class Compare, class... Policy>
void check_sort(const std::vector<Key>& keys, Compare compare, const Policy&... policy) {
  device_array<Key> sorted(keys);
  device_array<int> rows(counting<int>(keys.size()));
  lanewise::stable_sort_by_key(policy..., sorted.begin(), sorted.end(), rows.begin(), compare);
  const std::vector<int> order = stable_order(keys, compare);
  BOOST_TEST((holds(rows, order) && has_order(sorted.to_host(), keys, order)),
             keys.size() << " keys of " << sizeof(Key) << " bytes");
}

template <class Key>
void check_keys(long least, long greatest, std::initializer_list<Key> among = {}) {
  std::mt19937_64 random(1);
  for (const std::size_t size : support::drop_in_sizes) {
    std::vector<Key> keys = support::random_between<Key>(size, least, greatest, random);
    for (std::size_t i = 0; i < size && among.size() > 0; i += 7) {
      keys[i] = among.begin()[random() % among.size()];
    }
    if (support::takes_next_case()) {
      check_sort(keys, cuda::std::less<Key>());
      check_sort(keys, std::greater<>(), thrust::device);
      check_sort(keys, cuda::std::greater<Key>(), lanewise::exec_policy());
      check_sort(keys, std::less<Key>(), lanewise::exec_policy());
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(integers_in_any_range) {
  check_keys<int>(0, 300);
  check_keys<int>(5, 5);
  check_keys<int>(-300, 300);
  check_keys<int>(1'000'000'000, 1'000'000'300);
  check_keys<int>(-9, 9, {INT32_MIN, INT32_MAX});
  check_keys<unsigned>(0, 1 << 18, {UINT32_MAX});
  check_keys<std::int64_t>(-9, 9, {INT64_MIN, INT64_MAX});
  check_keys<std::int64_t>(1L << 40, (1L << 40) + 99);
  check_keys<std::uint64_t>(0, 999);
  check_keys<std::uint64_t>(0, 999, {UINT64_MAX});
  check_keys<std::int16_t>(-999, 999);
  check_keys<std::int8_t>(-128, 127);
  check_keys<bool>(0, 1);
}

BOOST_AUTO_TEST_CASE(the_two_zeros_are_equal_keys) {
  check_keys<float>(-5, 5, {-0.0F, 0.0F, INFINITY, -INFINITY, 0x1p-149F, -0x1p-149F});
  check_keys<double>(-5, 5, {-0.0, 0.0, 0.1, -1e300});
}

BOOST_AUTO_TEST_CASE(a_nan_lies_beyond_the_infinity_of_its_sign) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  device_array<float> keys{nan, INFINITY, -nan, -INFINITY};
  device_array<int> rows{0, 1, 2, 3};
  lanewise::sort_by_key(keys.begin(), keys.end(), rows.begin());
  BOOST_TEST(holds(rows, {2, 3, 1, 0}));
}

BOOST_AUTO_TEST_CASE(zips_whose_columns_go_either_way_or_hold_the_keys) {
  std::mt19937_64 random(2);
  const std::vector<int> keys = support::random_between<int>(9001, -20, 20, random);
  const std::vector<int> order = stable_order(keys, std::less<>());
  support::with_each_thread_count([&] {
    device_array<int> sorted(support::reversed(keys));
    device_array<int> forwards(counting<int>(keys.size()));
    device_array<int> backwards = forwards.reverse();
    const auto rows = thrust::make_zip_iterator(
        forwards.begin(), thrust::make_zip_iterator(backwards.rbegin(), sorted.rbegin()),
        forwards.begin());
    lanewise::sort_by_key(sorted.rbegin(), sorted.rend(), rows);
    BOOST_TEST((holds(forwards, order) && backwards.reversed().to_host() == order &&
                has_order(sorted.reversed().to_host(), keys, order)));
  });
}

BOOST_AUTO_TEST_CASE(negative_keys_on_the_host) {
  const auto check = [](const auto&... policy) {
    std::vector keys{3, -1, 2, -5, 9, 0, 7};
    std::vector rows = counting<int>(7);
    lanewise::sort_by_key(policy..., keys.begin(), keys.end(), rows.begin());
    BOOST_TEST(
        (keys == std::vector{-5, -1, 0, 2, 3, 7, 9} && rows == std::vector{3, 1, 5, 2, 0, 6, 4}));
    lanewise::stable_sort_by_key(policy..., keys.data(), keys.data() + 7, rows.data(),
                                 cuda::std::greater<int>());
    BOOST_TEST(
        (keys == std::vector{9, 7, 3, 2, 0, -1, -5} && rows == std::vector{4, 6, 0, 2, 5, 1, 3}));
  };
  check();
  check(thrust::host);
  check(thrust::seq);
}

BOOST_AUTO_TEST_CASE(bad_ranges_and_a_lack_of_memory_change_nothing) {
  const std::vector<int> numbers = counting<int>(100000);
  device_array<int> keys(support::reversed(numbers));
  device_array<support::blob<64>> wide(numbers.size());
  device_array<int> rows(numbers);
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { lanewise::sort_by_key(keys.end(), keys.begin(), rows.begin()); }));
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { lanewise::sort_by_key(keys.begin(), keys.end() - 1, keys.begin() + 1); }, {"overlap"}));

  support::counting_resource resource;
  resource.limit_bytes = 32 * numbers.size();  // Enough for the keys' sort, but not for the rows.
  lanewise::set_default_memory_resource(&resource);
  BOOST_CHECK_THROW(lanewise::sort_by_key(keys.begin(), keys.end(),
                                          thrust::make_zip_iterator(rows.rbegin(), wide.begin())),
                    std::bad_alloc);
  lanewise::set_default_memory_resource(nullptr);
  BOOST_TEST((holds(keys, support::reversed(numbers)) && holds(rows, numbers)));
}

BOOST_AUTO_TEST_SUITE_END()
