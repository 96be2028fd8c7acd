// `exact_sum()` and `exact_accumulator`, against integers of unlimited length.
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

#include "support/checks.hpp"
#include "support/guarded.hpp"
#include "support/numbers.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(exact_sum)

using lanewise::device_array;
using lanewise::exact_accumulator;
using support::greatest_exponent;
using support::least_exponent;
using support::same_bits;
using support::spread_numbers;

static_assert(std::is_trivially_copyable_v<exact_accumulator>);

namespace {

using floats = std::tuple<float, double>;
using integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

/// The number, counted in 2^-1200.
constexpr int scale = 1200;

integer scaled(double number) {
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(number, &exponent), 53));
  return integer(mantissa) * (integer(1) << (exponent - 53 + scale));
}

template <class T>
T nearest(const integer& sum) {
  if (sum == 0) {
    return 0;
  }
  const integer magnitude = abs(sum);
  const int dropped =
      std::max(static_cast<int>(msb(magnitude)) + 1 - std::numeric_limits<T>::digits,
               least_exponent<T> + scale);
  const integer unit = integer(1) << dropped;
  integer kept = magnitude / unit;
  const integer twice_the_rest = magnitude % unit * 2;
  if (twice_the_rest > unit || (twice_the_rest == unit && kept % 2 == 1)) {
    ++kept;
  }
  return std::ldexp(static_cast<T>(kept.convert_to<std::int64_t>() * sum.sign()), dropped - scale) *
         (kept == 0 ? static_cast<T>(sum.sign()) : 1);
}

/// Checks the device's sum at that offset, and the host's rounded to both types.
template <class T>
void check(const std::vector<T>& numbers, std::size_t offset = 0) {
  if (!support::takes_next_case()) {
    return;
  }
  integer sum = 0;
  exact_accumulator on_host;
  for (const T number : numbers) {
    sum += scaled(number);
    on_host.add(number);
  }
  support::guarded memory(support::bytes_of(numbers), offset * sizeof(T));
  exact_accumulator on_device;
  on_device.add(memory.as<T>());

  BOOST_TEST_CONTEXT(numbers.size()
                     << " numbers that add up to " << std::hexfloat << nearest<double>(sum)) {
    BOOST_TEST_REQUIRE(same_bits(memory.as<T>().exact_sum(), nearest<T>(sum)));
    BOOST_TEST_REQUIRE(same_bits(on_device, on_host));
    BOOST_TEST_REQUIRE(same_bits(on_host.value<float>(), nearest<float>(sum)));
    BOOST_TEST_REQUIRE(same_bits(on_host.value<double>(), nearest<double>(sum)));
  }
}

template <class T>
T sum_of(std::initializer_list<T> numbers) {
  return device_array<T>(numbers).exact_sum();
}

}  // namespace

BOOST_AUTO_TEST_CASE(sums_that_plain_arithmetic_loses) {
  BOOST_TEST(sum_of({1e308, 1e308, -1e308}) == 1e308);
  BOOST_TEST(sum_of({1e100, 1.0, -1e100}) == 1);
  BOOST_TEST(sum_of({1.0F, 0x1p-24F, 0x1p-149F}) == 1 + 0x1p-23F);  // By way of a double it is 1.
}

BOOST_AUTO_TEST_CASE_TEMPLATE(special_values, T, floats) {
  using limits = std::numeric_limits<T>;
  constexpr T infinity = limits::infinity();
  BOOST_TEST(same_bits(sum_of<T>({}), T{0}));
  BOOST_TEST(same_bits(sum_of<T>({-T{0}, -T{0}}), T{0}));
  BOOST_TEST(same_bits(sum_of<T>({-1, 1}), T{0}));
  BOOST_TEST(sum_of<T>({limits::max(), limits::max()}) == infinity);
  BOOST_TEST(sum_of<T>({-limits::max(), -limits::max(), infinity}) == infinity);

  for (const std::size_t place : {0, 50001, 99999}) {
    device_array<T> array(100000, 1);
    array.set(place, -infinity);
    BOOST_TEST(array.exact_sum() == -infinity);
    array.set(77, infinity);
    BOOST_TEST(std::isnan(array.exact_sum()));
    array.set(77, 1);
    array.set(place, -limits::quiet_NaN());
    BOOST_TEST(std::isnan(array.exact_sum()));
    const auto next_to_infinity = lanewise::detail::float_bits<T>::infinity + 1;
    array.set(place, lanewise::detail::from_bytes<T>(&next_to_infinity));
    BOOST_TEST(std::isnan(array.exact_sum()));
  }

  exact_accumulator up;
  exact_accumulator down;
  up.add(infinity);
  down.add(-infinity);
  BOOST_TEST((up.value<T>() == infinity && down.value<T>() == -infinity));
  BOOST_TEST(std::isnan((up += down).value<T>()));
  down.add(limits::quiet_NaN());
  BOOST_TEST(std::isnan(down.value<T>()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(ties_in_every_kind_of_binade, T, floats) {
  using limits = std::numeric_limits<T>;
  std::mt19937_64 random(12);
  std::vector<T> bases = spread_numbers<T>(30, limits::min_exponent, greatest_exponent<T>, random);
  bases.insert(bases.end(),
               {limits::max(), -limits::max(), 1, 2 - limits::epsilon(), 2 * limits::min()});
  for (const T base : bases) {
    const T half = std::ldexp(T{1}, std::ilogb(base) - limits::digits);
    for (const T tie : {half, -half, -half / 2}) {
      for (const T nudge : {T{0}, limits::denorm_min(), -limits::denorm_min()}) {
        check<T>({nudge, base, tie});
      }
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(any_range_of_exponents_length_and_offset, T, floats) {
  std::mt19937_64 random(13);
  constexpr int least = least_exponent<T>;
  constexpr int greatest = greatest_exponent<T>;
  for (const auto& [from, to] :
       {std::pair{least, least + 10}, std::pair{least, least + 70}, std::pair{-170, -140},
        std::pair{-5, 5}, std::pair{greatest - 20, greatest}, std::pair{least, greatest}}) {
    for (const std::size_t most : {3, 50, 3000, 20000}) {
      check(spread_numbers<T>(1 + random() % most, from, to, random), random() % 8);
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(heavy_cancellation_in_any_order, T, floats) {
  std::mt19937_64 random(14);
  std::vector<T> numbers = spread_numbers<T>(8191, least_exponent<T>, greatest_exponent<T>, random);
  for (std::size_t i = 0; i < 8191; ++i) {
    numbers.push_back(-numbers[i]);
  }
  numbers.push_back(3 * std::numeric_limits<T>::denorm_min());
  for (std::size_t shuffle = 0; shuffle < 3; ++shuffle) {
    std::shuffle(numbers.begin(), numbers.end(), random);
    check(numbers, shuffle);
    numbers.push_back(0);  // One below, at and above a whole number of tiles.
  }
}

// Long enough for a CPU to sum each exponent apart, and for one of those sums to pass 64 bits.
BOOST_AUTO_TEST_CASE_TEMPLATE(on_any_number_of_threads, T, floats) {
  std::mt19937_64 random(15);
  std::vector<T> numbers =
      spread_numbers<T>(30001, least_exponent<T>, greatest_exponent<T>, random);
  numbers.resize(130001, std::numeric_limits<T>::epsilon() - 2);
  support::with_each_thread_count([&] { check(numbers, 1); });
}

BOOST_TEST_DECORATOR(*boost::unit_test::label("long"))
BOOST_AUTO_TEST_CASE_TEMPLATE(long_runs_of_the_largest_mantissa, T, floats) {
  constexpr std::size_t size = 3000000;  // A block takes several tiles.
  constexpr T largest = 2 - std::numeric_limits<T>::epsilon();
  for (const T number : {largest, -largest * 0x1p17F, largest * 0x1p21F, -largest * 0x1p22F,
                         std::numeric_limits<T>::max()}) {
    exact_accumulator total;
    total.add(device_array<T>(size, number));
    BOOST_TEST(same_bits(total.value<double>(), nearest<double>(scaled(number) * size)));
    total.add(device_array<T>(size - 1, -number));
    BOOST_TEST(total.value<T>() == number);
  }
}

BOOST_AUTO_TEST_CASE(an_accumulator_holds_any_count) {
  exact_accumulator up;
  exact_accumulator down;
  up.add(std::numeric_limits<double>::max());
  down.add(-std::numeric_limits<double>::max());
  for (int doubling = 0; doubling < 200; ++doubling) {
    up += exact_accumulator(up);
    down += exact_accumulator(down);
  }
  BOOST_TEST((up.value() == HUGE_VAL && down.value<float>() == -HUGE_VALF));
  up.add(0.25F);
  BOOST_TEST((up += down).value() == 0.25);
}

BOOST_AUTO_TEST_CASE(an_accumulator_takes_integers_and_fields) {
  struct body {
    float mass;
    double energy;
  };
  exact_accumulator total;
  total.add(UINT64_MAX);
  total.add(INT64_MIN);
  total.add(-INT64_MAX);
  total.add(-3);
  BOOST_TEST(total.value() == -3);
  const device_array<body> bodies(10001, body{0.5, 0x1p-40});
  total.add(bodies.field(&body::mass));
  BOOST_TEST(total.value() == 4997.5);
  BOOST_TEST(bodies.field(&body::energy).exact_sum() == 10001 * 0x1p-40);
}

BOOST_AUTO_TEST_SUITE_END()
