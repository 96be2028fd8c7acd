// Each cell of the table in docs/thrust.md that needs no nvcc. One file that g++ compiles includes
// it, and one that nvcc does.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/iterator/permutation_iterator.h>

#include <lanewise/thrust.hpp>

#include "support/checks.hpp"

namespace {  // NOLINT(misc-anonymous-namespace-in-header): each compiler must use its own copy.

using device_numbers = lanewise::device_array<int>;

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

  // On a GPU, Thrust adds up in what the operator returns.
  const lanewise::device_array<float> floats{1e8F, 1, 1, -1e8F, 1};
  BOOST_TEST(lanewise::reduce(floats.begin(), floats.end(), 0.0F, cuda::std::plus<double>()) == 3);
}

}  // namespace
