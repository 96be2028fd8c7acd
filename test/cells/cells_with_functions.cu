// The sums by cell that take a user's function, type or kernel.
#include <cmath>
#include <complex>

#include "cells/repeatable.hpp"

BOOST_AUTO_TEST_SUITE(cells_with_functions)

using lanewise::device_array;
using support::has_bits;
using support::holds;

namespace {

/// Lanes leave out different pairs, add at different times, and use two grids.
template <class T>
struct ragged_deposit {
  lanewise::fixed_point_span<T> even;
  lanewise::fixed_point_span<T> odd;

  LANEWISE_HOST_DEVICE void operator()(T value, int cell, int kind) const {
    if (kind % 5 == 0) {
      even.subspan(cell, 1).add(0, value);
    } else {
      for (int turn = 1; turn < kind % 5; ++turn) {
        (kind % 8 == 1 ? odd : even).add(cell, value);
      }
    }
  }
};

#if defined(__CUDACC__)
template <class T>
__global__ void deposit_all(ragged_deposit<T> deposit,
                            lanewise::soa_span<const T, const int, const int> rows) {
  for (const std::size_t i : lanewise::grid_stride(rows.size())) {
    deposit(rows.template column<0>()[i], rows.template column<1>()[i],
            rows.template column<2>()[i]);
  }
}
#endif

template <class T>
std::vector<T> take_numbers(lanewise::fixed_point_span<T> grid) {
  device_array<T> numbers;
  grid.copy_to(numbers);
  grid.zero();
  return numbers.to_host();
}

template <class T>
void check_ragged_deposit() {
  std::mt19937_64 random(1);
  constexpr std::size_t size = 50;
  const support::pair_list<T> pairs(support::spread_numbers<T>(20011, -20, -1, random), size, 90,
                                    random);
  const std::vector<int> kinds = support::pair_list<T>(pairs.values, 40, 9, random).cells;
  lanewise::fixed_point_array<T> grid(2 * size, 1);

  std::vector<lanewise::exact_accumulator> sums(grid.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const int rest = kinds[i] % 5;
    for (int turn = 0; turn < (rest == 0 ? 1 : rest - 1); ++turn) {
      sums[pairs.cells[i] + (rest != 0 && kinds[i] % 8 == 1 ? size : 0)].add(
          support::nearest_multiple(pairs.values[i], grid.quantum()));
    }
  }
  const auto takes_the_sums = [&] {
    const std::vector<T> found = take_numbers(grid.view());
    return std::equal(found.begin(), found.end(), sums.begin(),
                      [](T number, const auto& sum) { return number == sum.template value<T>(); });
  };

  const lanewise::soa<T, int, int> rows{device_array<T>(pairs.values),
                                        device_array<int>(pairs.cells), device_array<int>(kinds)};
  const ragged_deposit<T> deposit{grid.subspan(0, size), grid.subspan(size, size)};
  rows.for_each(deposit);
  BOOST_TEST(takes_the_sums());
#if defined(__CUDACC__)
  for (const dim3 shape :
       {dim3(1), dim3(7), dim3(33), dim3(5, 3, 7), dim3(1, 64), dim3(16, 16, 4)}) {
    deposit_all<T><<<dim3(3, 2), shape>>>(deposit, rows.view());
    BOOST_TEST(takes_the_sums(), shape.x << " by " << shape.y);
  }
#endif
}

/// Adds a row's value to its cell in a grid of each type, and selects no row.
struct double_deposit {
  lanewise::fixed_point_span<float> narrow;
  lanewise::fixed_point_span<double> wide;

  LANEWISE_HOST_DEVICE bool operator()(float value, int cell) const {
    narrow.add(cell, value);
    wide.add(cell, value);
    return false;
  }
};

template <class T>
struct add_to_first {
  lanewise::fixed_point_span<T> grid;

  LANEWISE_HOST_DEVICE void operator()(T value) const { grid.add(0, value); }
};

/// Whether a cell is NaN after so many adds that its word has wrapped into range again.
template <class T>
[[maybe_unused]] bool notices_a_full_turn() {
  const lanewise::device_array<T> values(1 << 22, static_cast<T>(1.875));
  lanewise::fixed_point_array<T> grid(1, static_cast<T>(1.9));
  for (std::size_t round = 0; round < 150 * sizeof(T); ++round) {
    values.for_each(add_to_first<T>{grid.view()});
  }
  lanewise::device_array<T> sums;
  grid.copy_to(sums);
  return std::isnan(sums.get(0));
}

struct own_plus {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(T a, T b) {
    return a + b;
  }
};

/// Too large for registers, and with no default constructor that sets it.
struct histogram {
  int counts[9];

  LANEWISE_HOST_DEVICE histogram operator+(histogram other) const {
    for (int i = 0; i < 9; ++i) {
      other.counts[i] += counts[i];
    }
    return other;
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(add_is_right_in_divergent_code_and_blocks_of_any_shape) {
  check_ragged_deposit<float>();
  check_ragged_deposit<double>();
}

BOOST_AUTO_TEST_CASE(no_add_is_lost_among_many_cells_or_left_for_a_later_call) {
  constexpr int size = 3001;
  std::mt19937_64 random(2);
  std::vector<float> values(20011);
  std::vector<int> cells(values.size());
  std::vector<double> sums(size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(random() % 2049) / 1024 - 1;
    cells[i] = i % 3 == 0 ? static_cast<int>(random() % size) : cells[i - 1];
    sums[cells[i]] += values[i];
  }
  const lanewise::soa<float, int> rows{device_array<float>(values), device_array<int>(cells)};
  lanewise::fixed_point_array<float> narrow(size, 1);
  lanewise::fixed_point_array<double> wide(size, 1);
  const double_deposit deposit{narrow.view(), wide.view()};
  const auto check_sums = [&] {
    BOOST_TEST(take_numbers(narrow.view()) == std::vector<float>(sums.begin(), sums.end()));
    BOOST_TEST(take_numbers(wide.view()) == sums);
  };
  support::with_each_thread_count([&] {
    rows.for_each(deposit);
    check_sums();
    device_array<int> chosen;
    BOOST_TEST(chosen.indices_from(deposit, rows) == 0U);
    check_sums();
  });
}

#if defined(__CUDACC__)  // Only a GPU's adds look at a cell by the clock.
BOOST_AUTO_TEST_CASE(a_cell_that_overflows_stays_nan, *boost::unit_test::label("timing")) {
  BOOST_TEST((notices_a_full_turn<float>() && notices_a_full_turn<double>()));
}
#endif

BOOST_AUTO_TEST_CASE(an_own_operator_keeps_the_order_of_the_compiled_one) {
  const device_array<float> numbers(support::mixed_floats(80000));
  const device_array<int> starts{0, 0, 5, 25, 125, 1125, 80000};
  device_array<float> compiled;
  device_array<float> own;
  compiled.reduce_segments_from(numbers, starts, 0.25F);
  own.reduce_segments_from(numbers, starts, 0.25F, own_plus{});
  BOOST_TEST(has_bits(own, compiled.to_host()));
}

BOOST_AUTO_TEST_CASE(own_types) {
  const device_array<int> starts{0, 0, 5, 25, 225, 9225};
  device_array<histogram> sums;
  sums.reduce_segments_from(device_array<histogram>(9225, histogram{{1, 0, 0, 0, 0, 0, 0, 0, 2}}),
                            starts);
  std::vector<int> counts;
  for (const histogram& sum : sums.to_host()) {
    counts.push_back(sum.counts[0] + 10 * sum.counts[8]);
  }
  BOOST_TEST((counts == std::vector{0, 105, 420, 4200, 189000}));

  device_array<std::complex<double>> products;
  products.reduce_rows_from(device_array<std::complex<float>>(22, std::complex<float>(0, 1)), 11,
                            2.0, lanewise::multiplies{});
  BOOST_TEST(holds(products, {{0, -2}, {0, -2}}));
}

BOOST_AUTO_TEST_SUITE_END()
