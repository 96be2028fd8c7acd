// The rules of copying, reversing and interleaving: sizes, overlap and record types.
#include <complex>
#include <stdexcept>
#include <utility>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(movement)

using lanewise::device_array;
using support::counting;
using support::holds;
using support::throws;
using ints = device_array<int>;

namespace {

struct sample {
  float a;
  float b;

  bool operator==(const sample& other) const { return a == other.a && b == other.b; }
};

template <std::size_t... Is>
void check_many_columns(std::index_sequence<Is...> /*each column*/) {
  constexpr std::size_t count = sizeof...(Is);
  const ints rows(counting<int>(count * 301));
  std::array<ints, count> columns;
  rows.deinterleave_into(columns[Is]...);
  BOOST_TEST(columns.back().get(300) == static_cast<int>(count * 301 - 1));
  BOOST_TEST(columns.front().get(1) == static_cast<int>(count));
  ints again;
  again.interleave_from(columns[Is]...);
  BOOST_TEST(holds(again, rows.to_host()));
}

}  // namespace

BOOST_AUTO_TEST_CASE(reverse_a_part) {
  ints array(counting<int>(10));
  array.subspan(1, 7).reverse_in_place();
  BOOST_TEST(holds(array, {0, 7, 6, 5, 4, 3, 2, 1, 8, 9}));
  BOOST_TEST(holds(std::as_const(array).subspan(7, 3).reverse(), {9, 8, 1}));
}

BOOST_AUTO_TEST_CASE(an_owner_takes_the_size_and_a_view_must_have_it) {
  ints array{9};
  array.reverse_from(ints{1, 2, 3});
  BOOST_TEST(holds(array, {3, 2, 1}));
  array.copy_from(ints{4, 5});
  BOOST_TEST(holds(array, {4, 5}));
  BOOST_TEST(array.capacity() == 3U);

  const ints three{1, 2, 3};
  BOOST_TEST(throws<std::invalid_argument>([&] { array.view().copy_from(three); },
                                           {"copy_from", "2", "3"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.view().reverse_from(three); }));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.view().interleave_from(three, three); }));
  BOOST_TEST(holds(array, {4, 5}));
  array.copy_from(ints());
  BOOST_TEST(array.empty());
}

BOOST_AUTO_TEST_CASE(the_very_same_range_is_allowed) {
  ints array{1, 2, 3};
  array.copy_from(array);
  array.reverse_from(array.view());
  BOOST_TEST(holds(array, {3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(any_other_overlap_is_refused) {
  ints array(counting<int>(8));
  ints other;
  const auto refused = [](auto action) {
    return throws<std::invalid_argument>(action, {"overlap"});
  };
  BOOST_TEST(refused([&] { array.subspan(0, 4).copy_from(array.subspan(3, 4)); }));
  BOOST_TEST(refused([&] { array.subspan(3, 4).reverse_from(array.subspan(0, 4)); }));
  BOOST_TEST(refused([&] { array.copy_from(array.subspan(0, 4)); }));
  BOOST_TEST(refused([&] { array.interleave_from(array, array); }));
  BOOST_TEST(refused([&] { array.deinterleave_into(other, array); }));
  BOOST_TEST(refused([&] { array.deinterleave_into(other, other); }));
  BOOST_TEST((holds(array, counting<int>(8)) && other.empty()));

  array.subspan(0, 4).reverse_from(array.subspan(4, 4));
  BOOST_TEST(holds(array, {7, 6, 5, 4, 4, 5, 6, 7}));
}

BOOST_AUTO_TEST_CASE(interleave_into_own_type_and_records) {
  const device_array<float> a{1, 2};
  const device_array<float> b{3, 4};
  device_array<float> flat;
  flat.interleave_from(a, b);
  BOOST_TEST(holds(flat, {1, 3, 2, 4}));
  flat.interleave_from(a, a);
  BOOST_TEST(holds(flat, {1, 1, 2, 2}));

  device_array<sample> samples;
  samples.interleave_from(a, b.view());
  BOOST_TEST(holds(samples, {{1, 3}, {2, 4}}));
  device_array<std::complex<float>> numbers;
  numbers.interleave_from(a, b);
  BOOST_TEST(holds(numbers, {{1, 3}, {2, 4}}));
  device_array<std::array<float, 3>> triples;
  triples.interleave_from(a, b, a);
  BOOST_TEST(holds(triples, {{1, 3, 1}, {2, 4, 2}}));

  device_array<float> real;
  numbers.deinterleave_into(real, flat.subspan(1, 2));
  BOOST_TEST((holds(real, {1, 2}) && holds(flat, {1, 3, 4, 2})));
}

BOOST_AUTO_TEST_CASE(one_column_and_the_most) {
  check_many_columns(std::make_index_sequence<1>{});
  check_many_columns(std::make_index_sequence<7>{});
  check_many_columns(std::make_index_sequence<32>{});
}

BOOST_AUTO_TEST_CASE(lengths_that_do_not_match) {
  ints target{1, 2};
  ints other{3};
  BOOST_TEST(throws<std::invalid_argument>([&] { target.interleave_from(ints(7), ints(6)); },
                                           {"interleave_from", "7", "6"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { ints(7).deinterleave_into(target, other); },
                                           {"deinterleave_into", "7", "2"}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { ints(8).deinterleave_into(target, other.view()); }));
  BOOST_TEST((holds(target, {1, 2}) && holds(other, {3})));
}

BOOST_AUTO_TEST_SUITE_END()
