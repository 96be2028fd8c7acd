// `min`, `max`, `minmax`, `argmin` and `argmax`.
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

#include "support/checks.hpp"
#include "support/guarded.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(extremes)

using lanewise::device_array;
using support::same_bits;

namespace {

using floats = std::tuple<float, double>;
using numbers = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                           std::uint32_t, std::int64_t, std::uint64_t, float, double>;

template <class T>
T random_number(std::mt19937_64& random) {
  const std::uint64_t bits = random();
  const T number = lanewise::detail::from_bytes<T>(&bits);
  return std::isnan(static_cast<double>(number)) ? T{1} : number;
}

template <class T>
struct tagged {
  char tag;
  T number;
};

}  // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(first_of_equals_at_any_length_and_offset, T, numbers) {
  std::mt19937_64 random(11);
  for (const std::size_t most : {1, 40, 3000, 200000, 200000}) {
    std::vector<T> host(1 + random() % (most / sizeof(T) + 1));
    std::generate(host.begin(), host.end(), [&] { return random_number<T>(random); });
    const auto [low, high] = std::minmax_element(host.begin(), host.end());
    for (const T again : {*low, *high, *low, *high}) {
      host[random() % host.size()] = again;
    }
    const std::size_t least = std::min_element(host.begin(), host.end()) - host.begin();
    const std::size_t greatest = std::max_element(host.begin(), host.end()) - host.begin();

    const auto check = [&](const auto& column) {
      BOOST_TEST((column.minmax() == std::pair(host[least], host[greatest])));
      BOOST_TEST((column.min() == host[least] && column.max() == host[greatest]));
      BOOST_TEST(column.argmin() == least);
      BOOST_TEST(column.argmax() == greatest);
    };
    support::guarded memory(support::bytes_of(host), random() % 16 * sizeof(T));
    check(memory.as<T>());
    device_array<tagged<T>> records(host.size());
    records.field(&tagged<T>::number).copy_from(memory.as<T>());
    check(records.field(&tagged<T>::number));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(around_the_first_line_of_a_long_view, T, numbers) {
  constexpr std::size_t head = 128 / sizeof(T) - 1;
  for (const std::size_t place : {std::size_t{0}, head - 1, head}) {
    device_array<T> array(200000 / sizeof(T), 5);
    const auto view = array.subspan(1, array.size() - 1);
    for (const std::size_t tied : {place, view.size() / 2}) {
      view.set(tied, 2);
      view.set(tied + 1, 7);
    }
    BOOST_TEST((view.argmin() == place && view.argmax() == place + 1));
    view.set(place, 1);
    BOOST_TEST((view.minmax() == std::pair<T, T>(1, 7)));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_late_element_wins_by_the_least_step, T, numbers) {
  const device_array<T> none;
  const auto next_to = [](T end, int step) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(end + step);
    } else {
      return std::nextafter(end, T{0});
    }
  };
  constexpr std::size_t size = 600000 / sizeof(T);
  device_array<T> high(size, none.min());
  device_array<T> low(size, none.max());
  support::with_each_thread_count([&] { BOOST_TEST(high.argmin() + low.argmax() == 0U); });
  for (const std::size_t place : {size - 1, size / 2}) {
    high.set(place, next_to(none.min(), -1));
    low.set(place, next_to(none.max(), 1));
    support::with_each_thread_count(
        [&] { BOOST_TEST((high.argmin() == place && low.argmax() == place)); });
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(no_elements, T, numbers) {
  using limits = std::numeric_limits<T>;
  const device_array<T> none;
  BOOST_TEST(none.min() == (limits::has_infinity ? limits::infinity() : limits::max()));
  BOOST_TEST(none.max() == (limits::has_infinity ? -limits::infinity() : limits::min()));
  BOOST_TEST((none.argmin() == 0U && none.argmax() == 0U));

  const device_array<T> identities(3, none.min());
  BOOST_TEST((identities.min() == none.min() && identities.argmin() == 0U));
  const device_array<T> opposites(2, none.max());
  BOOST_TEST((opposites.max() == none.max() && opposites.argmax() == 0U));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_first_nan_wins, T, floats) {
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  for (const T first : {nan, -nan}) {
    for (const std::size_t place : {0, 50001, 99999}) {
      device_array<T> array(100000, 1);
      array.set(7, std::numeric_limits<T>::infinity());
      array.set(8, -std::numeric_limits<T>::infinity());
      array.set(place, first);
      BOOST_TEST((std::isnan(array.min()) && std::isnan(array.max())));
      array.set(std::min<std::size_t>(place + 20000, 99999), -first);
      BOOST_TEST((std::isnan(array.minmax().first) && std::isnan(array.minmax().second)));
      BOOST_TEST((array.argmin() == place && array.argmax() == place));
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(minus_zero_is_less_than_zero, T, floats) {
  const device_array<T> zeros{T{0}, -T{0}, T{0}, -T{0}};
  BOOST_TEST((same_bits(zeros.min(), -T{0}) && same_bits(zeros.max(), T{0})));
  BOOST_TEST((zeros.argmin() == 1U && zeros.subspan(1, 3).argmax() == 1U));
}

BOOST_AUTO_TEST_CASE(truth_values) {
  const device_array<bool> flags{true, false, true};
  BOOST_TEST((flags.minmax() == std::pair(false, true) && flags.argmin() == 1U));
  BOOST_TEST((device_array<bool>().minmax() == std::pair(true, false)));
}

BOOST_AUTO_TEST_SUITE_END()
