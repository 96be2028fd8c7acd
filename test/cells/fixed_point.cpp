// `fixed_point_array`, from a file that nvcc does not compile.
#include <stdexcept>

#include "cells/repeatable.hpp"

BOOST_AUTO_TEST_SUITE(fixed_point)

using lanewise::device_array;
using lanewise::fixed_point_array;
using support::floating_types;
using support::has_bits;
using support::holds;
using support::pair_list;
using support::throws;
using ints = device_array<int>;

namespace {

template <class Grid>
auto numbers_in(const Grid& grid) {
  device_array<typename Grid::value_type> numbers;
  grid.copy_to(numbers);
  return numbers;
}

}  // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(is_exact_once_each_value_is_rounded, T, floating_types) {
  std::mt19937_64 random(1);
  for (const int top : {0, 17, support::least_exponent<T> + 75, support::least_exponent<T> + 12,
                        support::greatest_exponent<T>}) {
    for (const std::size_t size : {1, 37, 5000}) {
      const int least = std::max(top - 75, support::least_exponent<T>);
      const pair_list<T> pairs(support::spread_numbers<T>(6001, least, top, random), size, 40,
                               random);
      const T bound = std::ldexp(std::nextafter(T{2}, T{0}), top);
      fixed_point_array<T> grid(size, bound);
      BOOST_TEST((grid.size() == size && grid.bound() == bound &&
                  grid.quantum() == support::quantum_up_to(bound)));
      grid.add_from(device_array<T>(pairs.values), ints(pairs.cells));

      std::vector<lanewise::exact_accumulator> sums(size);
      for (std::size_t i = 0; i < pairs.values.size(); ++i) {
        sums[pairs.cells[i]].add(support::nearest_multiple(pairs.values[i], grid.quantum()));
      }
      std::vector<T> expected(size);
      std::transform(sums.begin(), sums.end(), expected.begin(),
                     [](const auto& sum) { return sum.template value<T>(); });
      support::guarded target(support::random_bytes(size * sizeof(T), random), sizeof(T));
      grid.copy_to(target.as<T>());
      BOOST_TEST(target.holds(support::bytes_of(expected)), size << " cells up to 2^" << top);
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(any_order_and_any_split_give_the_same_bits, T, floating_types) {
  std::mt19937_64 random(2);
  pair_list<T> pairs(support::spread_numbers<T>(40000, -30, 2, random), 300, 100, random);
  fixed_point_array<T> grid(300, 10);
  BOOST_TEST(grid.quantum() == (sizeof(T) == 4 ? 0x1p-28 : 0x1p-60));
  grid.add_from(device_array<T>(pairs.values), ints(pairs.cells));
  const device_array<T> first = numbers_in(grid);
  BOOST_TEST(support::digest(first) ==
             (sizeof(T) == 4 ? 6676507792551960010U : 17742068539945454196U));

  support::with_each_thread_count([&] {
    pairs.shuffle(random);
    const device_array<T> values(pairs.values);
    const ints cells(pairs.cells);
    grid.zero();
    grid.add_from(values.subspan(0, 777), cells.subspan(0, 777), lanewise::unchecked);
    grid.view().add_from(values.subspan(777, 39223), cells.subspan(777, 39223));
    BOOST_TEST(has_bits(numbers_in(grid), first.to_host()));
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_value_beyond_the_bound_spoils_its_cell_alone, T, floating_types) {
  using limits = std::numeric_limits<T>;
  for (const std::size_t padding : {0, 2000}) {  // With many more zeros they go by shared memory.
    std::vector<T> values{3,
                          3,
                          -std::nextafter(T{3}, T{4}),
                          -1,
                          limits::quiet_NaN(),
                          limits::quiet_NaN(),
                          limits::infinity(),
                          -3};
    std::vector<int> cells{0, 0, 1, 1, 2, 2, 3, 4};
    values.resize(values.size() + padding);
    cells.resize(values.size());
    fixed_point_array<T> grid(5, 3);
    for (int round = 0; round < 2; ++round) {
      grid.add_from(device_array<T>(values), ints(cells));
    }
    const T nan = limits::quiet_NaN();
    BOOST_TEST(has_bits(numbers_in(grid), {12, nan, nan, nan, -6}));
    grid.subspan(1, 2).zero();
    BOOST_TEST(has_bits(numbers_in(grid), {12, 0, 0, nan, -6}));
  }
}

BOOST_AUTO_TEST_CASE(a_subspan_counts_from_its_first_cell) {
  const support::stream stream;
  support::counting_resource resource;
  fixed_point_array<double> made(1000, 1, stream, &resource);
  BOOST_TEST((resource.peak_bytes <= 1 << 20 && made.resource() == &resource));
  static_cast<void>(fixed_point_array<double>(100000, 1, stream, &resource));
  BOOST_TEST(resource.peak_bytes == resource.live_bytes + 2 * sizeof(double) * 100000);

  fixed_point_array<double> grid = std::move(made);
  const lanewise::fixed_point_span<double> part = grid.subspan(997, 3).subspan(1, 2);
  BOOST_TEST((part.size() == 2 && part.bound() == 1 && part.quantum() == grid.quantum()));
  BOOST_TEST((part.stream() == lanewise::stream_ref(stream) && grid.stream() == part.stream()));
  stream.delay();
  part.add_from(device_array<double>{0.25}, ints{1}, lanewise::unchecked);
  BOOST_TEST((holds(numbers_in(part), {0, 0.25}) && numbers_in(grid).get(999) == 0.25));
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
  for (const float bound : {0.0F, -0.0F, -1.0F, INFINITY, NAN}) {
    BOOST_TEST(throws<std::invalid_argument>([&] { return fixed_point_array<float>(4, bound); },
                                             {"bound", "not positive and finite"}));
  }
  BOOST_TEST(throws<std::length_error>([] { return fixed_point_array<float>(SIZE_MAX / 2, 1); }));
  fixed_point_array<float> grid(2, 1);
  device_array<float> values{1, 1, 1};
  BOOST_TEST(throws<std::out_of_range>([&] { grid.add_from(values, ints{0, 1, 2}); },
                                       {"index 2 at position 2"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { grid.add_from(values, ints{0}); }, {"3", "1"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { grid.copy_to(values.view()); }, {"3", "2"}));
  BOOST_TEST(throws<std::out_of_range>([&] { return grid.subspan(1, 2); }));
  BOOST_TEST((holds(numbers_in(grid), {0, 0}) && holds(values, {1, 1, 1})));
}

// Each round doubles the sum, as that many adds would.
BOOST_AUTO_TEST_CASE_TEMPLATE(a_sum_is_right_until_it_outgrows_its_cell_and_then_nan, T,
                              floating_types) {
  namespace detail = lanewise::detail;
  const T largest = std::nextafter(T{2}, T{0});
  for (const T value : {largest, -largest, T{1.875}, T{1}, static_cast<T>(0x1.8p-30)}) {
    detail::grid_cell<T> added{};
    added.take_in(detail::fixed_bound<T>{largest}.amount_for(&added, value));
    detail::grid_cell<T> joined = added;
    detail::int128 expected = quanta_in(added.sum);
    for (int round = 1; round <= 70 && !added.is_spoilt(); ++round) {
      added.take_in(detail::fixed_cell<T>(added.sum));
      joined = joined + joined;
      expected *= 2;
      BOOST_TEST(joined.is_spoilt() == added.is_spoilt());
      BOOST_TEST((added.is_spoilt()
                      ? round >= 30
                      : quanta_in(added.sum) == expected && quanta_in(joined.sum) == expected));
    }
    BOOST_TEST((added.is_spoilt() && (joined + joined).is_spoilt()));
  }
}

BOOST_AUTO_TEST_SUITE_END()
