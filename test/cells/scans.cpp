// `scan_from`.
#include <cstdint>
#include <stdexcept>

#include "cells/repeatable.hpp"
#include "tools/tuning.hpp"

BOOST_AUTO_TEST_SUITE(scans)

using lanewise::device_array;
using support::floating_types;
using support::has_bits;
using support::holds;

namespace {

constexpr int tile =
    lanewise::detail::tuning::scan_lanes * lanewise::detail::tuning::scanned_per_lane;

/// The numbers are so small that floating-point sums are exact.
template <class Sum, class Number>
void check_sums(std::size_t size, std::mt19937_64& random) {
  std::vector<Number> numbers(size);
  std::vector<Sum> sums(size);
  for (std::size_t i = 0; i < size; ++i) {
    numbers[i] = static_cast<Number>(static_cast<int>(random() % 201) -
                                     (std::is_signed_v<Number> ? 100 : 0));
    sums[i] = static_cast<Sum>((i > 0 ? sums[i - 1] : Sum{}) + static_cast<Sum>(numbers[i]));
  }
  support::guarded source(support::bytes_of(numbers), sizeof(Number));
  support::guarded target(support::random_bytes(size * sizeof(Sum), random), 3 * sizeof(Sum));
  target.as<Sum>().scan_from(source.as<const Number>());
  BOOST_TEST(target.holds(support::bytes_of(sums)), size);
  if constexpr (std::is_same_v<Sum, Number>) {
    source.as<Sum>().scan_from(source.as<Sum>());
    BOOST_TEST(source.holds(support::bytes_of(sums)), size);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(are_the_running_sums_in_the_targets_type) {
  std::mt19937_64 random(1);
  for (const std::size_t size : {0, 1, 255, tile - 1, tile, tile + 1, 50001}) {
    check_sums<int, int>(size, random);
    check_sums<std::uint8_t, std::uint8_t>(size, random);
    check_sums<std::int64_t, std::int8_t>(size, random);
    check_sums<float, float>(size, random);
    check_sums<float, std::int16_t>(size, random);
    check_sums<double, float>(size, random);
    check_sums<double, double>(size, random);
  }
  // A block takes several tiles.
  check_sums<float, std::int8_t>(lanewise::detail::tuning::scan_blocks * tile + 3, random);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(have_these_very_bits_anywhere_and_on_both_back_ends, T,
                              floating_types) {
  std::mt19937_64 random(2);
  const std::vector<T> values = support::spread_numbers<T>(200000, -30, 2, random);
  const device_array<T> numbers(values);
  const device_array<T> backwards = numbers.reverse();
  device_array<T> first;
  first.scan_from(numbers);
  BOOST_TEST(support::digest(first) ==
             (sizeof(T) == 4 ? 4536561401160430930U : 4979080234942053440U));
  const T magnitudes = std::accumulate(values.begin(), values.end(), T{},
                                       [](T sum, T value) { return sum + std::abs(value); });
  BOOST_TEST(std::abs(first.get(199999) - numbers.exact_sum()) <=
             magnitudes * std::numeric_limits<T>::epsilon());

  support::with_each_thread_count([&] {
    device_array<T> shifted(values.size() + 1);
    shifted.subspan(1, values.size()).scan_from(backwards.reversed());
    shifted.erase(0, 1);
    BOOST_TEST(has_bits(shifted, first.to_host()));
  });
}

BOOST_AUTO_TEST_CASE(keep_signed_zeros_and_what_comes_before_an_infinity) {
  device_array<float> numbers{-0.0F, -0.0F, 1, INFINITY, 2};
  numbers.scan_from(numbers);
  BOOST_TEST(has_bits(numbers, {-0.0F, -0.0F, 1, INFINITY, INFINITY}));
}

BOOST_AUTO_TEST_CASE(of_flags_and_of_a_field) {
  struct cell {
    double volume;
    short count;
  };
  device_array<int> sums;
  sums.scan_from(device_array<bool>{true, false, true});
  BOOST_TEST(holds(sums, {1, 1, 2}));
  const device_array<cell> cells{{1, 5}, {1, -300}};
  sums.scan_from(cells.field(&cell::count));
  BOOST_TEST(holds(sums, {5, -295}));
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
  device_array<int> numbers{1, 2, 3};
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { numbers.subspan(1, 2).scan_from(numbers.subspan(0, 2)); }, {"overlap"}));
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { numbers.view().scan_from(device_array<int>(2)); }));
  BOOST_TEST(holds(numbers, {1, 2, 3}));
}

BOOST_AUTO_TEST_SUITE_END()
