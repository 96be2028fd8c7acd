// The reductions that take a user's function of a row.
#include <cstdint>

#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(transform_reduce)

using lanewise::device_array;
using support::same_bits;

namespace {

struct statistics {
  double weighted;
  std::int64_t count;
  int greatest;
};

struct merge {
  LANEWISE_HOST_DEVICE statistics operator()(const statistics& a, const statistics& b) const {
    return {a.weighted + b.weighted, a.count + b.count,
            lanewise::maximum{}(a.greatest, b.greatest)};
  }
};

struct triple {
  std::int16_t x;
  std::int16_t y;
  std::int16_t z;

  LANEWISE_HOST_DEVICE explicit operator int() const { return x + y + z; }
};

struct describe {
  template <class A, class B>
  LANEWISE_HOST_DEVICE statistics operator()(const A& a, const B& b) const {
    return {static_cast<double>(static_cast<int>(a)) * b, 1, static_cast<int>(a) - b};
  }
};

struct product {
  LANEWISE_HOST_DEVICE float operator()(float a, float b) const { return a * b; }
};

struct same {
  LANEWISE_HOST_DEVICE float operator()(float a) { return a; }  // Not const, on purpose.
};

struct unchanged {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(T a) const {
    return a;
  }
};

struct cube {
  LANEWISE_HOST_DEVICE double operator()(int a) const { return 1.0 * a * a * a; }
};

struct is_odd {
  LANEWISE_HOST_DEVICE bool operator()(int a) const { return a % 2 != 0; }
};

template <class A, class B>
void check_columns(std::mt19937_64& random) {
  for (const std::size_t most : {1, 2, 50, 9000, 70000, 70000}) {
    const std::size_t size = random() % most;
    std::vector<A> a;
    std::vector<B> b;
    statistics expected{0.5, 7, -1000};
    for (std::size_t i = 0; i < size; ++i) {
      a.push_back(lanewise::detail::from_bytes<A>(support::random_bytes(sizeof(A), random).data()));
      b.push_back(static_cast<B>(random() % 100));
      expected = merge{}(expected, describe{}(a[i], b[i]));
    }
    const std::size_t shifts = random() % 2 * 15 + 1;
    support::guarded first(support::bytes_of(a), random() % shifts * alignof(A));
    support::guarded second(support::bytes_of(b), random() % shifts * alignof(B));
    const statistics found = lanewise::soa_span(first.as<A>(), second.as<B>())
                                 .transform_reduce(statistics{0.5, 7, -1000}, merge{}, describe{});
    BOOST_TEST((found.weighted == expected.weighted && found.count == expected.count &&
                found.greatest == expected.greatest),
               size << " rows");
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(several_results_over_mixed_columns) {
  std::mt19937_64 random(15);
  check_columns<std::int16_t, std::int16_t>(random);
  check_columns<std::int8_t, int>(random);
  check_columns<triple, std::uint8_t>(random);
}

BOOST_AUTO_TEST_CASE(the_bits_depend_on_the_functions_results_alone) {
  const std::vector<float> host = support::mixed_floats(100002);
  const device_array<float> numbers(host);
  const device_array<float> backwards = numbers.reverse();
  BOOST_TEST(same_bits(numbers.transform_reduce(0.0F, lanewise::plus{}, same{}), numbers.reduce()));

  // A product that fused with the sum would round once, and not twice.
  const lanewise::soa_span both(numbers.subspan(1, 100001), backwards.subspan(0, 100001));
  lanewise::soa_pair<float> products(both.size());
  products.first().transform_from(product{}, both);
  products.second().fill(1);
  BOOST_TEST(same_bits(both.transform_reduce(0.0F, lanewise::plus{}, product{}),
                       products.transform_reduce(0.0F, std::plus<>{}, product{})));
  BOOST_TEST(same_bits(both.exact_sum(product{}), products.first().exact_sum()));
}

BOOST_AUTO_TEST_CASE(integer_totals_wrap) {
  const device_array<int> largest(100000, INT32_MAX);
  BOOST_TEST(largest.transform_reduce(0, lanewise::plus{}, unchanged{}) == -100000);
  BOOST_TEST(largest.transform_reduce(3, std::multiplies<>{}, unchanged{}) == 3);
  const device_array<std::uint16_t> shorts(3, UINT16_MAX);  // C++ multiplies them as `int`s.
  BOOST_TEST(shorts.transform_reduce(std::uint16_t{1}, lanewise::multiplies{}, unchanged{}) ==
             UINT16_MAX);
  BOOST_TEST(device_array<std::int64_t>(2, INT64_MAX)
                 .transform_reduce(std::int64_t{0}, lanewise::plus{}, unchanged{}) == -2);
}

BOOST_AUTO_TEST_CASE(over_arrays_and_fields) {
  struct row {
    double other;
    int number;
  };
  const device_array<int> numbers(support::counting(2000001, -1000000));
  BOOST_TEST(numbers.exact_sum(cube{}) == 0);
  BOOST_TEST(numbers.subspan(0, 2000000).exact_sum(cube{}) == -1e18);
  BOOST_TEST(numbers.transform_reduce(std::size_t{0}, lanewise::plus{}, is_odd{}) == 1000000U);

  const device_array<row> rows(5, row{0, 3});
  BOOST_TEST(rows.field(&row::number).transform_reduce(1.0, lanewise::maximum{}, cube{}) == 27);
  lanewise::exact_accumulator total;
  total.add(rows.field(&row::number), cube{});
  total.add(device_array<int>(), cube{});
  BOOST_TEST(total.value() == 135);
}

BOOST_AUTO_TEST_SUITE_END()
