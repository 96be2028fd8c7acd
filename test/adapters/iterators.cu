// The containers and views as Thrust's ranges, and their conversions to other libraries' types.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/transform.h>

#include <cuda/std/span>
#include <lanewise/thrust.hpp>
#include <utility>

#include "support/checks.hpp"

using lanewise::device_span;
using support::holds;
using ints = lanewise::device_array<int>;

namespace {

struct is_odd {
  LANEWISE_HOST_DEVICE bool operator()(int number) const { return number % 2 != 0; }
  LANEWISE_HOST_DEVICE bool operator()(const thrust::tuple<int, double>& row) const {
    return (*this)(thrust::get<0>(row));
  }
};

struct multiply_row {
  LANEWISE_HOST_DEVICE int operator()(const thrust::tuple<int, int>& row) const {
    return thrust::get<0>(row) * thrust::get<1>(row);
  }
};

static_assert(std::is_same_v<decltype(std::declval<ints&>().begin()), thrust::device_ptr<int>>);
static_assert(
    std::is_same_v<decltype(std::declval<ints&>().cbegin()), thrust::device_ptr<const int>>);
static_assert(std::is_same_v<decltype(std::declval<const ints&>().end()), ints::const_iterator>);

struct on_a_stream {
  support::stream stream;
  lanewise::exec_policy policy{stream};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(iterators, on_a_stream)

BOOST_AUTO_TEST_CASE(sort_an_array_and_a_view) {
  ints numbers({4, 1, 3, 2}, stream);
  thrust::sort(policy, numbers.begin(), numbers.end());
  BOOST_TEST(holds(numbers, {1, 2, 3, 4}));
  const device_span<int> tail = numbers.subspan(1, 3);
  thrust::sort(policy, tail.rbegin(), tail.rend());
  BOOST_TEST(holds(numbers, {1, 4, 3, 2}));
}

BOOST_AUTO_TEST_CASE(sort_rows_by_a_key) {
  // No padding between the values, which Thrust would copy and initcheck report.
  lanewise::soa<int, int, float> table(ints({3, 1, 2}, stream), ints{30, 10, 20},
                                       lanewise::device_array<float>{1.5, 0.5, 1});
  const auto keys = table.column<0>();
  thrust::sort_by_key(policy, keys.begin(), keys.end(), table.columns<1, 2>().begin());
  BOOST_TEST((holds(table.column<1>(), {10, 20, 30}) && holds(table.column<2>(), {0.5, 1, 1.5})));
}

BOOST_AUTO_TEST_CASE(thrust_swaps_whole_rows) {
  ints keys({1, 2, 3, 4}, stream);
  lanewise::soa<int, double> table(keys.clone(), lanewise::device_array<double>{5, 6, 7, 8});
  thrust::sort_by_key(policy, keys.begin(), keys.end(), table.begin(), cuda::std::greater<int>());
  BOOST_TEST((holds(table.first(), {4, 3, 2, 1}) && holds(table.second(), {8, 7, 6, 5})));
  thrust::reverse(policy, table.begin(), table.end());
  BOOST_TEST((holds(table.first(), {1, 2, 3, 4}) && holds(table.second(), {5, 6, 7, 8})));
  thrust::swap_ranges(policy, table.begin(), table.begin() + 2, table.begin() + 2);
  BOOST_TEST((holds(table.first(), {3, 4, 1, 2}) && holds(table.second(), {7, 8, 5, 6})));

  const auto nested = thrust::make_zip_iterator(keys.begin(), table.begin());
  table.first().copy_from(keys);
  thrust::reverse(policy, nested, nested + 4);
  BOOST_TEST((holds(keys, {1, 2, 3, 4}) && holds(table.first(), {1, 2, 3, 4})));
}

BOOST_AUTO_TEST_CASE(read_const_containers) {
  const ints numbers({1, 2, 3}, stream);
  ints out(3, stream);
  thrust::inclusive_scan(policy, numbers.begin(), numbers.end(), out.begin());
  BOOST_TEST(holds(out, {1, 3, 6}));
  thrust::copy(policy, numbers.crbegin(), numbers.crend(), out.view().begin());
  BOOST_TEST(holds(out, {3, 2, 1}));

  const lanewise::soa_pair<int> pair(numbers.clone(), ints{4, 5, 6});
  thrust::transform(policy, pair.begin(), pair.end(), out.begin(), multiply_row{});
  BOOST_TEST(holds(out, {4, 10, 18}));
  thrust::transform(policy, pair.view().crbegin(), pair.view().crend(), out.begin(),
                    multiply_row{});
  BOOST_TEST(holds(out, {18, 10, 4}));
}

BOOST_AUTO_TEST_CASE(remove_elements_and_rows) {
  ints numbers({1, 2, 3, 4}, stream);
  lanewise::soa_pair<int, double> table(numbers.clone(),
                                        lanewise::device_array<double>{5, 6, 7, 8});
  numbers.resize(thrust::remove_if(policy, numbers.begin(), numbers.end(), is_odd{}) -
                 numbers.begin());
  BOOST_TEST(holds(numbers, {2, 4}));
  table.resize(thrust::remove_if(policy, table.begin(), table.end(), is_odd{}) - table.begin());
  BOOST_TEST((holds(table.first(), {2, 4}) && holds(table.second(), {6, 8})));
}

BOOST_AUTO_TEST_CASE(the_policy_takes_temporaries_from_the_default_resource) {
  ints numbers(support::reversed(support::counting<int>(50000)), stream);
  support::counting_resource resource;
  lanewise::set_default_memory_resource(&resource);
  const lanewise::exec_policy counted(stream);
  lanewise::set_default_memory_resource(nullptr);

  BOOST_TEST(thrust::reduce(counted, numbers.rbegin(), numbers.rend()) == 1249975000);
  thrust::sort(counted, numbers.begin(), numbers.end());
  BOOST_TEST(holds(numbers, support::counting<int>(50000)));
  BOOST_TEST((resource.allocations > 0 && resource.live_bytes == 0));
}

BOOST_AUTO_TEST_CASE(views_of_other_libraries_containers) {
  thrust::device_vector<int> vector(support::counting<int>(3));
  device_span<int>(vector).reverse_in_place();
  const lanewise::device_span read_only(std::as_const(vector));
  static_assert(std::is_same_v<decltype(read_only), const device_span<const int>>);
  BOOST_TEST(holds(read_only, {2, 1, 0}));
  BOOST_TEST(device_span<const int>(vector, stream).stream().get() == stream.get());
}

BOOST_AUTO_TEST_CASE(a_view_takes_the_stream_of_a_container_that_has_one) {
  struct buffer {  // As RMM's and CCCL's.
    device_span<int> elements;
    const support::stream& own;

    [[nodiscard]] int* data() const { return elements.data(); }
    [[nodiscard]] std::size_t size() const { return elements.size(); }
    [[nodiscard]] const support::stream& stream() const { return own; }
  };
  ints numbers(3, 0, stream);
  const buffer foreign{numbers, stream};
  stream.delay();
  numbers.fill(2);
  BOOST_TEST(device_span(foreign).stream().get() == stream.get());
  BOOST_TEST(device_span(foreign).reduce() == 6);
  BOOST_TEST(device_span<int>(foreign, {}).stream().get() == lanewise::stream_ref().get());
}

BOOST_AUTO_TEST_CASE(views_convert_to_and_from_a_standard_span) {
  ints numbers{1, 2, 3};
  const cuda::std::span<int> standard = numbers.view();
  const cuda::std::span<const int> standard_const = numbers.view();
  BOOST_TEST((standard.data() == numbers.data() && standard_const.size() == 3));

  const device_span<int> back = standard;
  const device_span<const int> tail(standard_const.subspan(1), stream);
  BOOST_TEST((holds(back, {1, 2, 3}) && holds(tail, {2, 3})));
  BOOST_TEST(holds(device_span<int>(standard), {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_reversed_view_is_a_thrust_range) {
  const lanewise::soa_pair<int> pair(lanewise::device_array<int>{1, 2, 3},
                                     lanewise::device_array<int>{4, 5, 6});
  lanewise::soa_pair<int> copy(3);
  const auto backwards = pair.reversed();
  thrust::copy(thrust::device, backwards.begin(), backwards.end(), copy.begin());
  BOOST_TEST(support::holds(copy.second(), {6, 5, 4}));
  BOOST_TEST(*backwards.column<0>().begin() == 3);
}

BOOST_AUTO_TEST_SUITE_END()
