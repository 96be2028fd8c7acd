// `exact_sum` of a function that gives several numbers.
#include <cuda/std/array>

#include "support/checks.hpp"
#include "support/numbers.hpp"

BOOST_AUTO_TEST_SUITE(several_sums)

using lanewise::device_array;

namespace {

/// Exact for the numbers here, and different in each place.
template <class T, std::size_t Count>
struct multiples {
  template <class Number>
  LANEWISE_HOST_DEVICE cuda::std::array<T, Count> operator()(Number number,
                                                             Number other = 3) const {
    cuda::std::array<T, Count> all{};
    for (std::size_t i = 0; i < Count; ++i) {
      all[i] = static_cast<T>(i % 3 == 1 ? other : number) *
               static_cast<T>(i % 2 == 0 ? 1 << i : -(1 << i));
    }
    return all;
  }
};

/// Compares with sums on the host, of the rows of `columns` from `first`.
template <class T, std::size_t Count, class Range, class... Columns>
bool sums_each(const Range& range, std::size_t first, const Columns&... columns) {
  const multiples<T, Count> function;
  lanewise::exact_accumulator expected[Count];
  for (std::size_t row = first; row < first + range.size(); ++row) {
    for (std::size_t i = 0; i < Count; ++i) {
      expected[i].add(function(columns[row]...)[i]);
    }
  }
  const cuda::std::array<T, Count> found = range.exact_sum(function);
  return std::equal(found.begin(), found.end(), expected, [](T sum, const auto& exact) {
    return support::same_bits(sum, exact.template value<T>());
  });
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_is_exact) {
  std::mt19937_64 random(1);
  const auto wide = support::spread_numbers<double>(20003, -1074, 900, random);
  const auto near = support::spread_numbers<double>(wide.size(), 0, 2, random);
  const auto narrow = support::spread_numbers<float>(wide.size(), -149, 100, random);
  const lanewise::soa_pair<double> table{device_array<double>(wide), device_array<double>(near)};
  const device_array<float> floats(narrow);
  for (const std::size_t size : {0, 1, 33, 2048, 20000}) {
    for (const std::size_t first : {0, 3}) {
      BOOST_TEST((sums_each<double, 4>(table.subspan(first, size), first, wide, near)), size);
      BOOST_TEST((sums_each<double, 1>(floats.subspan(first, size), first, narrow)), size);
      BOOST_TEST((sums_each<float, 3>(floats.subspan(first, size), first, narrow)), size);
      BOOST_TEST((sums_each<float, 8>(floats.subspan(first, size), first, narrow)), size);
    }
  }
}

BOOST_AUTO_TEST_CASE(eight_doubles_from_each_byte) {
  const std::vector<std::uint8_t> bytes(100001, 255);
  BOOST_TEST((sums_each<double, 8>(device_array<std::uint8_t>(bytes), 0, bytes)));
}

BOOST_AUTO_TEST_CASE(what_is_not_finite_stays_in_its_sum) {
  for (const std::size_t row : {0, 1, 2, 3, 9000, 9002}) {
    std::vector<double> first(9003, 1);
    std::vector<double> second(first.size(), 2);
    (row % 2 == 0 ? first : second)[row] = row == 2 ? NAN : INFINITY;
    const lanewise::soa_pair<double> table{device_array<double>(first),
                                           device_array<double>(second)};
    BOOST_TEST((sums_each<double, 4>(table, 0, first, second)), row);
  }
}

BOOST_AUTO_TEST_SUITE_END()
