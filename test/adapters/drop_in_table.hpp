// Each call that docs/thrust.md says needs no nvcc. One file that g++ compiles includes
// it, and one that nvcc does.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/iterator/permutation_iterator.h>

#include <complex>
#include <iterator>
#include <lanewise/thrust.hpp>
#include <limits>

#include "support/checks.hpp"

namespace {  // NOLINT(misc-anonymous-namespace-in-header): each compiler must use its own copy.

using device_numbers = lanewise::device_array<int>;

template <class Range, class... Policy>
void check_simulation_cells(Range range, const Policy&... policy) {
  device_numbers keys{2, 1, 2};  // The same either way.
  device_numbers values(3);
  BOOST_TEST((lanewise::max_element(policy..., range(keys), range(keys) + 3) - range(keys) == 0));
  BOOST_TEST((lanewise::min_element(policy..., range(keys), range(keys) + 3, std::less<>()) -
                  range(keys) ==
              1));
  lanewise::fill(policy..., range(values), range(values) + 3, 7.5);
  BOOST_TEST((lanewise::fill_n(policy..., range(values) + 1, 1, 'a') - range(values) == 2));
  BOOST_TEST(support::holds(values, {7, 'a', 7}));
  lanewise::sort_by_key(policy..., range(keys), range(keys) + 3, range(values));
  BOOST_TEST((lanewise::min_element(policy..., range(keys), range(keys) + 3) - range(keys) == 0));
  BOOST_TEST(
      (lanewise::max_element(policy..., range(values), range(values) + 3) - range(values) == 0));
}

/// `range(array)` gives the start of three elements, and `policy` is one or none.
template <class Range, class... Policy>
void check_column_cells(Range range, const Policy&... policy) {
  device_numbers in{1, 2, 3};
  device_numbers out(3);
  lanewise::reverse(policy..., range(in), range(in) + 3);
  BOOST_TEST(support::holds(in, {3, 2, 1}));
  BOOST_TEST(
      (lanewise::reverse_copy(policy..., range(in), range(in) + 3, range(out)) == range(out) + 3));
  BOOST_TEST(support::holds(out, {1, 2, 3}));
  BOOST_TEST(lanewise::reduce(policy..., range(in), range(in) + 3) == 6);
  BOOST_TEST(lanewise::reduce(policy..., range(in), range(in) + 3, 0.5) == 6.5);
  BOOST_TEST(lanewise::reduce(policy..., range(in), range(in) + 3, 2, std::multiplies<>()) == 12);
  check_simulation_cells(range, policy...);
}

template <class... Policy>
void check_selection_cells(const Policy&... policy) {
  const cuda::std::identity is_set;
  const lanewise::device_array<bool> flags{true, true, false, true};
  lanewise::soa<int, int> table(device_numbers{1, 2, 3, 4}, device_numbers{5, 6, 7, 8});
  const auto kept_end = lanewise::remove_if(policy..., table.begin(), table.end(), flags.begin(),
                                            cuda::std::logical_not<bool>());
  BOOST_TEST(
      (kept_end - table.begin() == 3 && support::holds(table.second().subspan(0, 3), {5, 6, 8})));

  // The output has room for just the chosen, and the input follows it.
  device_numbers both{0, 0, 0, 1, 2, 3, 4};
  BOOST_TEST((lanewise::copy_if(policy..., both.begin() + 3, both.end(), flags.rbegin(),
                                both.begin(), is_set) -
                  both.begin() ==
              3));
  BOOST_TEST(support::holds(both, {1, 3, 4, 1, 2, 3, 4}));
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] {
        lanewise::copy_if(policy..., both.begin() + 3, both.end(), flags.begin(), both.begin() + 1,
                          is_set);
      },
      {"overlap"}));
  lanewise::device_array<std::int64_t> counts(4, 9);
  const thrust::counting_iterator<int> from(-1);
  lanewise::copy_if(policy..., from, from + 4, flags.begin(), counts.begin(), is_set);
  BOOST_TEST(support::holds(counts, {-1, 0, 2, 9}));
}

template <class Range, class... Policy>
void check_zip_cells(Range range, const Policy&... policy) {
  lanewise::soa<int, double> in(device_numbers{1, 2, 3}, lanewise::device_array<double>{4, 5, 6});
  lanewise::soa<int, double> out(3);
  lanewise::reverse(policy..., range(in), range(in) + 3);
  BOOST_TEST((support::holds(in.first(), {3, 2, 1}) && support::holds(in.second(), {6, 5, 4})));
  lanewise::reverse_copy(policy..., range(in), range(in) + 3, range(out));
  BOOST_TEST((support::holds(out.first(), {1, 2, 3}) && support::holds(out.second(), {4, 5, 6})));
}

template <class... Policy>
void check_device_cells(const Policy&... policy) {
  using of_vector = thrust::device_vector<int>::iterator;
  check_column_cells([](auto& array) { return of_vector(array.begin()); }, policy...);
  check_column_cells([](auto& array) { return array.begin(); }, policy...);
  check_column_cells([](auto& array) { return array.rbegin(); }, policy...);
  if constexpr (sizeof...(Policy) > 0) {
    check_column_cells([](auto& array) { return array.data(); }, policy...);
  }
  check_selection_cells(policy...);
  check_zip_cells([](auto& table) { return table.begin(); }, policy...);
  check_zip_cells([](auto& table) { return table.rbegin(); }, policy...);
  check_zip_cells(
      [](auto& table) {
        return thrust::make_zip_iterator(table.first().rbegin(),
                                         table.template columns<1>().begin());
      },
      policy...);
}

template <class... Policy>
void check_host_cells(const Policy&... policy) {
  std::vector<int> in{1, 2, 3};
  std::vector<int> out(3);
  lanewise::reverse(policy..., in.data(), in.data() + 3);
  lanewise::reverse_copy(policy..., in.begin(), in.end(), out.begin());
  BOOST_TEST((in == std::vector{3, 2, 1} && out == std::vector{1, 2, 3}));
  BOOST_TEST(lanewise::reduce(policy..., in.data(), in.data() + 3) == 6);

  std::vector<double> weights(3);
  lanewise::fill(policy..., weights.begin(), weights.end(), 1);
  lanewise::fill_n(policy..., weights.data(), 1, 2);
  BOOST_TEST(*lanewise::max_element(policy..., weights.begin(), weights.end()) == 2);
  BOOST_TEST(lanewise::transform_reduce(policy..., weights.begin(), weights.end(), std::negate<>(),
                                        0.0, std::plus<>()) == -4);
  const auto is_one = [](double weight) { return weight == 1; };
  std::vector<double> ones;
  lanewise::copy_if(policy..., weights.begin(), weights.end(), std::back_inserter(ones), is_one);
  BOOST_TEST((ones.size() == 2 &&
              lanewise::remove_if(policy..., ones.begin(), ones.end(), is_one) == ones.begin()));

  const auto rows = thrust::make_zip_iterator(in.begin(), out.begin());
  lanewise::reverse(policy..., rows, rows + 3);
  BOOST_TEST((in == std::vector{1, 2, 3} && out == std::vector{3, 2, 1}));

  const std::vector<int> ends{0, 2};
  const auto picked = thrust::make_permutation_iterator(in.begin(), ends.begin());
  lanewise::reverse(policy..., picked, picked + 2);
  lanewise::reverse_copy(policy..., picked, picked + 2, out.begin());
  BOOST_TEST((out == std::vector{1, 3, 1} && lanewise::reduce(policy..., picked, picked + 2) == 4));
}

inline void check_every_cell() {
  check_device_cells();
  check_device_cells(thrust::device);
  check_device_cells(lanewise::exec_policy());
  check_host_cells();
  check_host_cells(thrust::host);
  check_host_cells(thrust::seq);

  // The two zeros are equal.
  const lanewise::device_array<double> zeros{0.0, -0.0, 0.0, -0.0};
  BOOST_TEST((lanewise::min_element(zeros.begin(), zeros.end()) == zeros.begin() &&
              lanewise::max_element(zeros.begin() + 1, zeros.end()) == zeros.begin() + 1));
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const lanewise::device_array<float> spoilt{1, nan, -1, nan, 2};
  BOOST_TEST((lanewise::min_element(spoilt.begin(), spoilt.end()) == spoilt.begin() + 1 &&
              lanewise::max_element(spoilt.begin(), spoilt.end()) == spoilt.begin() + 1));

  lanewise::soa<int, std::complex<float>> table(2);
  lanewise::fill(table.begin(), table.end(), thrust::make_tuple(1.5, 2));
  BOOST_TEST((lanewise::fill_n(table.first().begin(), -1, 9) == table.first().begin()));
  BOOST_TEST((support::holds(table.first(), {1, 1}) && support::holds(table.second(), {2, 2})));

  // On a GPU, Thrust adds up in what the operator returns.
  const lanewise::device_array<float> floats{1e8F, 1, 1, -1e8F, 1};
  BOOST_TEST(lanewise::reduce(floats.begin(), floats.end(), 0.0F, cuda::std::plus<double>()) == 3);
}

}  // namespace
