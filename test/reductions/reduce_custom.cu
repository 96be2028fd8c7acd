// The reductions that take a user's operator or type.
#include <complex>
#include <cstdint>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(reduce_custom)

using lanewise::device_array;

namespace {

template <class T, int Size>
struct tuple_of {
  T items[Size];

  LANEWISE_HOST_DEVICE tuple_of operator+(const tuple_of& other) const {
    tuple_of sum{};
    for (int i = 0; i < Size; ++i) {
      sum.items[i] = static_cast<T>(items[i] + other.items[i]);
    }
    return sum;
  }
};

template <class T, int Size>
void check_tuple_sums() {
  using element = tuple_of<T, Size>;
  std::mt19937 random(Size);
  for (const std::size_t size : {1, 33, 2048, 20011}) {
    std::vector<element> elements(size + 1);
    for (element& each : elements) {
      std::generate_n(each.items, Size, [&] { return static_cast<T>(random() % 100); });
    }
    const device_array<element> array(elements);
    const element expected = std::accumulate(elements.begin() + 1, elements.end(), element{});
    BOOST_TEST(support::same_bits(array.subspan(1, size).reduce(), expected));
  }
}

/// It has no default constructor, and no identity that the library could guess.
struct interval {
  int low;
  int high;

  LANEWISE_HOST_DEVICE interval(int from, int to) : low(from), high(to) {}
  LANEWISE_HOST_DEVICE explicit interval(int point) : interval(point, point) {}
};

struct hull {
  LANEWISE_HOST_DEVICE interval operator()(interval a, interval b) {  // Not const, on purpose.
    return {lanewise::minimum{}(a.low, b.low), lanewise::maximum{}(a.high, b.high)};
  }
};

struct add_modulo {
  int modulus;

  LANEWISE_HOST_DEVICE int operator()(int a, int b) const { return (a + b) % modulus; }
};

enum plain { one = 1 };  // NOLINT(performance-enum-size): it must have no fixed type.
enum class narrow : std::int16_t { many = 300 };

}  // namespace

BOOST_AUTO_TEST_CASE(structs_of_odd_sizes) {
  check_tuple_sums<std::uint8_t, 3>();
  check_tuple_sums<std::uint8_t, 4>();  // Not aligned to its size.
  check_tuple_sums<int, 3>();
  check_tuple_sums<double, 3>();
  check_tuple_sums<int, 50>();

  using shorts = tuple_of<std::int16_t, 2>;
  BOOST_TEST(support::same_bits(device_array<shorts>(1000, {{1, 2}}).reduce(), {{1000, 2000}}));
}

BOOST_AUTO_TEST_CASE(complex_numbers) {
  using complex = std::complex<double>;
  const device_array<complex> numbers{{1, 2}, {3, -5}};
  BOOST_TEST(numbers.reduce() == complex(4, -3));
  BOOST_TEST(numbers.reduce(complex(2), lanewise::multiplies{}) == complex(26, 2));
  BOOST_TEST(device_array<std::complex<float>>(5000, {1, 2}).reduce(complex(1)) ==
             complex(5001, 10000));
}

BOOST_AUTO_TEST_CASE(an_init_that_holds_the_enums_or_wide_integers) {
  __extension__ using wide = __int128;
  BOOST_TEST(device_array<plain>(1000, one).reduce(0) == 1000);
  BOOST_TEST(device_array<narrow>(1000, narrow::many).reduce(0) == 300000);
  BOOST_TEST((device_array<wide>(4, wide{1} << 100).reduce() == wide{1} << 102));
}

#if defined(LANEWISE_BACKEND_HOST)
BOOST_AUTO_TEST_CASE(long_double_on_the_cpu) {
  BOOST_TEST(device_array<std::int64_t>(100000, 3).reduce(0.0L) == 300000);
  const device_array<long double> close{1, 1 + 0x1p-60L, -0.0L};
  BOOST_TEST(close.reduce(0.0L, lanewise::maximum{}) == 1 + 0x1p-60L);
  BOOST_TEST(std::signbit(close.reduce(0.0L, lanewise::minimum{})));
  BOOST_TEST(std::isnan(close.reduce(std::nanl(""), lanewise::minimum{})));
}
#endif

BOOST_AUTO_TEST_CASE(an_operator_with_state_uses_init_once) {
  const device_array<int> numbers(support::counting(100000, 1));
  BOOST_TEST(numbers.reduce(5, add_modulo{1009}) == (5 + 5000050000) % 1009);
}

BOOST_AUTO_TEST_CASE(a_total_of_another_type) {
  const device_array<int> numbers(support::counting(70000, 10));
  const interval range = numbers.reduce(interval(20), hull{});
  BOOST_TEST((range.low == 10 && range.high == 70009));

  device_array<interval> result(1, interval(0));
  numbers.subspan(5, 3).reduce_into(result, interval(16), hull{});
  BOOST_TEST((result.get(0).low == 15 && result.get(0).high == 17));
  BOOST_TEST(device_array<std::int16_t>(1000, 3).reduce(0.5F) == 3000.5F);
}

BOOST_AUTO_TEST_CASE(columns_of_both_kinds_at_once) {
  lanewise::soa<std::int8_t, std::complex<double>, float> table(3000);
  table.fill(-1, {1, 2}, 0.5F);
  const auto [bytes, numbers, halves] = table.reduce();
  BOOST_TEST((bytes == -3000 && numbers == std::complex<double>(3000, 6000) && halves == 1500));
}

BOOST_AUTO_TEST_SUITE_END()
