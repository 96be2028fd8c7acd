// `scatter_add_from`, against exact sums.
#include "cells/scatter_add.hpp"

#include <map>
#include <stdexcept>

#include "cells/repeatable.hpp"

BOOST_AUTO_TEST_SUITE(scatter_add)

using lanewise::device_array;
using support::bytes_of;
using support::floating_types;
using support::has_bits;
using support::holds;
using support::pair_list;
using support::spread_numbers;
using support::throws;

namespace {

using wide_types = std::tuple<int, std::int64_t, float, double>;

/// In shared memory, in global memory, and with most of them not named.
constexpr std::size_t cell_counts[] = {1, 37, 9000, 400000};

template <class T>
struct cell_record {
  T largest = 0;
  std::size_t count = 0;
  lanewise::exact_accumulator exact;
  lanewise::exact_accumulator promised;  ///< Of the values as they are rounded.
};

template <class T>
std::map<int, cell_record<T>> records_of(const std::vector<T>& old, const pair_list<T>& pairs) {
  std::map<int, cell_record<T>> records;
  for (std::size_t i = 0; i < pairs.values.size(); ++i) {
    cell_record<T>& cell = records[pairs.cells[i]];
    cell.largest = std::max(cell.largest, std::abs(pairs.values[i]));
    cell.exact.add(pairs.values[i]);
    ++cell.count;
  }
  for (std::size_t i = 0; i < pairs.values.size(); ++i) {
    cell_record<T>& cell = records[pairs.cells[i]];
    cell.promised.add(
        support::nearest_multiple(pairs.values[i], support::quantum_up_to(cell.largest)));
  }
  for (auto& [index, cell] : records) {
    cell.exact.add(old[index]);
    cell.promised.add(old[index]);
  }
  return records;
}

template <class T>
device_array<T> added(const std::vector<T>& old, const pair_list<T>& pairs) {
  device_array<T> cells(old);
  cells.scatter_add_from(device_array<T>(pairs.values), device_array<int>(pairs.cells));
  return cells;
}

/// Half the last bit of the result, and 2^-9 of that of the largest for each value.
template <class T>
bool is_within_bound(T result, cell_record<T> cell) {
  const auto last_bit = [](T number) {
    return std::ldexp(1.0L, std::ilogb(std::max(std::abs(number), std::numeric_limits<T>::min())) +
                                1 - std::numeric_limits<T>::digits);
  };
  cell.exact.add(-result);
  return std::isinf(result) || std::abs(cell.exact.value()) <=
                                   last_bit(result) / 2 + cell.count * last_bit(cell.largest) / 512;
}

template <class Integer>
void check_integers(std::mt19937_64& random) {
  for (const std::size_t cell_count : cell_counts) {
    std::vector<Integer> expected(cell_count, 100);
    support::guarded cells(bytes_of(expected), sizeof(Integer));
    std::vector<Integer> numbers(12345);
    std::generate(numbers.begin(), numbers.end(), [&] { return static_cast<Integer>(random()); });
    const pair_list<Integer> pairs(numbers, cell_count, 40, random);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      Integer& cell = expected[pairs.cells[i]];
      cell = static_cast<Integer>(lanewise::plus{}(cell, numbers[i]));
    }
    const device_array<std::size_t> indices(
        std::vector<std::size_t>(pairs.cells.begin(), pairs.cells.end()));
    cells.as<Integer>().scatter_add_from(device_array<Integer>(numbers), indices,
                                         lanewise::unchecked);
    BOOST_TEST(cells.holds(bytes_of(expected)), cell_count);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(integers_wrap) {
  std::mt19937_64 random(1);
  check_integers<std::int8_t>(random);
  check_integers<std::uint16_t>(random);
  check_integers<int>(random);
  check_integers<std::int64_t>(random);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(rounds_once_and_within_its_bound, T, floating_types) {
  std::mt19937_64 random(2);
  const int least = support::least_exponent<T>;
  const int greatest = support::greatest_exponent<T>;
  for (const auto& [low, high] :
       {std::pair{-40, 40}, {least, least + 70}, {greatest - 70, greatest}, {least, greatest}}) {
    for (const std::size_t cell_count : cell_counts) {
      const pair_list<T> pairs(spread_numbers<T>(6001, low, high, random), cell_count,
                               cell_count % 2 == 0 ? 5 : 70, random);
      std::vector<T> expected = spread_numbers<T>(cell_count, low, high, random);
      support::guarded cells(bytes_of(expected), sizeof(T));
      support::guarded values(bytes_of(pairs.values), sizeof(T));
      support::guarded indices(bytes_of(pairs.cells), 12);
      cells.as<T>().scatter_add_from(values.as<const T>(), indices.as<int>());

      std::size_t beyond = 0;
      for (const auto& [index, cell] : records_of(expected, pairs)) {
        expected[index] = cell.promised.template value<T>();
        beyond += is_within_bound(expected[index], cell) ? 0 : 1;
      }
      BOOST_TEST((cells.holds(bytes_of(expected)) && beyond == 0),
                 cell_count << " cells from 2^" << low);
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(any_order_gives_the_same_bits, T, floating_types) {
  std::mt19937_64 random(3);
  pair_list<T> pairs(spread_numbers<T>(40000, -30, 30, random), 300, 100, random);
  const std::vector<T> old = spread_numbers<T>(300, -30, 30, random);
  const device_array<T> first = added(old, pairs);
  BOOST_TEST(support::digest(first) ==
             (sizeof(T) == 4 ? 15624947816565792253U : 11660610129705493769U));
  support::with_each_thread_count([&] {
    pairs.shuffle(random);
    BOOST_TEST(has_bits(added(old, pairs), first.to_host()));
  });

  // Carries after every few values, as after every 2^29.
  const device_array<T> values(pairs.values);
  const device_array<int> indices(pairs.cells);
  device_array<T> cells(old);
  using lanewise::detail::access;
  lanewise::detail::launch_floating_adds<T>({"test", {}, {}, {}}, access::ranges(cells)[0],
                                            access::ranges(values)[0], access::ranges(indices)[0],
                                            7001);
  BOOST_TEST(has_bits(cells, first.to_host()));
}

// One thread has enough values for cells of its own. Five do not, and contend for a few of them.
BOOST_AUTO_TEST_CASE_TEMPLATE(threads_that_share_cells_lose_nothing, T, floating_types) {
  std::mt19937_64 random(4);
  const pair_list<T> pairs(spread_numbers<T>(40000, -30, 30, random), 7, 2, random);
  const std::vector<T> old(9000, 1);
  std::vector<T> expected = old;
  for (const auto& [index, cell] : records_of(old, pairs)) {
    expected[index] = cell.promised.template value<T>();
  }
  support::with_each_thread_count([&] { BOOST_TEST(has_bits(added(old, pairs), expected)); });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(hard_cases_give_what_an_exact_sum_does, T, floating_types) {
  using limits = std::numeric_limits<T>;
  const T big = limits::max();
  const T infinity = limits::infinity();
  const T tiny = limits::denorm_min();
  const T half_bit = limits::epsilon() / 2;
  // The old value comes first.
  const std::vector<std::vector<T>> cases{{0, big, big, -big},
                                          {big, big},
                                          {-big, -big, -big},
                                          {1, infinity, -big},
                                          {1, infinity, -infinity},
                                          {-infinity, 1},
                                          {infinity, -infinity},
                                          {1, 2, -limits::quiet_NaN()},
                                          {limits::signaling_NaN(), 1},
                                          {-T{0}, -T{0}},
                                          {1, -1},
                                          {tiny, tiny, -3 * tiny},
                                          {tiny, big, -big},
                                          {1, half_bit},
                                          {tiny, 1, half_bit},
                                          {-tiny, 1, 3 * half_bit},
                                          {big, tiny},
                                          {1, half_bit, half_bit / 64}};
  std::mt19937_64 random(4);
  for (const std::size_t padding : {0, 2000}) {  // With many more zeros they go by shared memory.
    pair_list<T> pairs(std::vector<T>(padding), 1, 1, random);
    std::vector<T> old;
    std::vector<T> expected;
    for (const std::vector<T>& terms : cases) {
      pairs.values.insert(pairs.values.end(), terms.begin() + 1, terms.end());
      pairs.cells.resize(pairs.values.size(), static_cast<int>(old.size()));
      old.push_back(terms[0]);
      expected.push_back(device_array<T>(terms).exact_sum());
    }
    for (const T unnamed : {-T{0}, limits::signaling_NaN()}) {
      old.push_back(unnamed);
      expected.push_back(unnamed);
    }
    BOOST_TEST(has_bits(added(old, pairs), expected));
  }
}

BOOST_AUTO_TEST_CASE(small_values_count_beside_a_large_old_one) {
  struct particle {
    int id;
    float charge;
  };
  const device_array<particle> particles(1 << 16, particle{0, 0x1p-12F});
  device_array<float> cell{0x1p27F};
  cell.scatter_add_from(particles.field(&particle::charge), device_array<int>(particles.size()));
  BOOST_TEST(holds(cell, {0x1p27F + 16}));
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
  using ints = device_array<int>;
  device_array<float> cells{7, 7};
  const device_array<float> values{1, 2};
  BOOST_TEST(throws<std::out_of_range>([&] { cells.scatter_add_from(values, ints{0, 2}); },
                                       {"index 2 at position 1"}));
  BOOST_TEST(throws<std::out_of_range>([&] { cells.scatter_add_from(values, ints{-1, 0}); },
                                       {"index -1 at position 0"}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { cells.scatter_add_from(values, ints{0}); }, {"2", "1"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { cells.scatter_add_from(cells, ints{0, 1}); },
                                           {"overlap"}));
  BOOST_TEST(holds(cells, {7, 7}));
}

BOOST_AUTO_TEST_CASE(scratch_is_at_most_24_bytes_a_cell) {
  support::counting_resource resource;
  device_array<double> cells(20000, 0, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  const device_array<double> values(300000, 1);
  const device_array<int> indices(values.size(), 5);
  resource.fail_at = resource.allocations + 1;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { cells.scatter_add_from(values, indices); }));
  cells.scatter_add_from(values, indices);
  BOOST_TEST((cells.get(5) == 300000 && resource.peak_bytes - own_bytes <= 24 * cells.size()));
}

BOOST_AUTO_TEST_CASE(scratch_follows_the_values_where_they_are_few) {
  constexpr int size = 1 << 24;
  support::counting_resource resource;
  device_array<double> cells(size, lanewise::no_init, {}, &resource);
  device_array<std::uint16_t> counts(size, lanewise::no_init, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  std::vector<int> named(10000);
  std::generate(named.begin(), named.end(), [next = 0]() mutable { return next++ % 4096 * 4096; });
  const device_array<int> indices(named);
  const device_array<double> halves(named.size(), 0.5);
  const device_array<std::uint16_t> ones(named.size(), 1);
  cells.scatter_from(halves, indices);
  counts.scatter_from(ones, indices);

  resource.peak_bytes = own_bytes;
  cells.scatter_add_from(halves, indices);
  counts.scatter_add_from(ones, indices);
  BOOST_TEST(resource.peak_bytes - own_bytes <= 112 * named.size() + 1024);
  BOOST_TEST((cells.get(4096) == 2 && cells.get(size - 4096) == 1.5 && counts.get(4096) == 4));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(cells_that_get_most_of_the_values_lose_none, T, wide_types) {
  std::mt19937_64 random(5);
  for (const std::size_t cell_count : {9000, 1000000}) {
    for (const std::size_t busy_count : {1, 300}) {
      std::vector<T> values(50001);
      std::vector<int> indices(values.size());
      std::vector<T> expected(cell_count);
      for (std::size_t i = 0; i < values.size(); ++i) {
        indices[i] = static_cast<int>(random() % 2 == 0 ? random() % busy_count * 29
                                                        : random() % cell_count);
        values[i] = static_cast<T>(static_cast<int>(random() % 200) - 100);
        expected[indices[i]] += values[i];
      }
      device_array<T> cells(cell_count);
      cells.scatter_add_from(device_array<T>(values), device_array<int>(indices));
      BOOST_TEST(holds(cells, expected));
    }
  }
}

BOOST_AUTO_TEST_CASE(so_many_values_that_they_are_surveyed_first,
                     *boost::unit_test::label("long")) {
  std::mt19937_64 random(6);
  const device_array<int> ones((1 << 24) + 1, 1);
  for (const bool has_hot_cell : {false, true}) {
    std::vector<int> indices(ones.size());
    std::vector<int> expected(100000);
    for (int& index : indices) {
      index = has_hot_cell && random() % 10 == 0 ? 7 : static_cast<int>(random() % expected.size());
      ++expected[index];
    }
    device_array<int> cells(expected.size());
    cells.scatter_add_from(ones, device_array<int>(indices));
    BOOST_TEST(holds(cells, expected));
  }
}

BOOST_AUTO_TEST_CASE(one_value_for_every_index_makes_a_histogram) {
  std::mt19937_64 random(9);
  for (const std::size_t bin_count : {3, 50000}) {
    std::vector<int> bins(20001);
    std::vector<std::int16_t> counts(bin_count, 1);
    std::vector<double> weights(bin_count);
    for (int& bin : bins) {
      bin = static_cast<int>(random() % bin_count);
      ++counts[bin];
      weights[bin] += 0.25;
    }
    const lanewise::device_array<int> indices(bins);
    lanewise::device_array<std::int16_t> counted(bin_count, 1);
    lanewise::device_array<double> weighed(bin_count);
    counted.scatter_add_from(1, indices);
    weighed.scatter_add_from(0.25F, indices, lanewise::unchecked);
    BOOST_TEST(support::throws<std::out_of_range>(
        [&] { counted.subspan(0, 2).scatter_add_from(1, indices); }));
    BOOST_TEST((support::holds(counted, counts) && support::holds(weighed, weights)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
