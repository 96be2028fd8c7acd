// The drop-ins on each kind of range and policy that Thrust accepts.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>

#include <cstdint>
#include <iterator>
#include <lanewise/thrust.hpp>
#include <list>
#include <memory>
#include <string>

#include "adapters/drop_in_table.hpp"
#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(drop_ins)

using ints = std::vector<int>;
using device_ints = thrust::device_vector<int>;

namespace {

template <class T>
std::vector<T> on_host(const thrust::device_vector<T>& device) {
  std::vector<T> host(device.size());
  thrust::copy(device.begin(), device.end(), host.begin());
  return host;
}

template <class... Iterators>
auto zip(Iterators... iterators) {
  return thrust::make_zip_iterator(thrust::make_tuple(iterators...));
}

/// Not trivially copyable: a copy counts itself.
struct counted {
  int value = 0;
  int copies = 0;

  counted() = default;
  LANEWISE_HOST_DEVICE explicit counted(int given) : value(given) {}
  LANEWISE_HOST_DEVICE counted(const counted& other)
      : value(other.value), copies(other.copies + 1) {}
  counted& operator=(const counted&) = default;
  LANEWISE_HOST_DEVICE counted operator+(const counted& other) const {
    return counted(value + other.value);
  }
};

struct larger {
  LANEWISE_HOST_DEVICE int operator()(int a, int b) const { return a < b ? b : a; }
};

struct add_in_double {
  LANEWISE_HOST_DEVICE double operator()(double a, double b) const { return a + b; }
};

struct add_rows {
  using row = thrust::tuple<int, int>;
  LANEWISE_HOST_DEVICE row operator()(const row& a, const row& b) const {
    return {thrust::get<0>(a) + thrust::get<0>(b), thrust::get<1>(a) + thrust::get<1>(b)};
  }
};

// These forms must reach the library's kernels, which no result would show.
namespace detail = lanewise::detail;
using zipped = decltype(zip(device_ints::iterator(), thrust::device_ptr<double>()));
static_assert(detail::is_plain<device_ints::iterator> && detail::is_plain<const int*> &&
              detail::is_plain<device_ints::const_reverse_iterator> && detail::is_plain<zipped> &&
              detail::is_plain<lanewise::soa<int, char>::iterator> &&
              detail::is_plain<thrust::reverse_iterator<zipped>>);
template <class Input, class Output>
constexpr bool has_fast_copy =
    detail::can_take<detail::reverse_copy_algorithm, Input, Input, Output>;
static_assert(has_fast_copy<device_ints::const_iterator, int*> &&
              has_fast_copy<device_ints::reverse_iterator, int*> && has_fast_copy<zipped, zipped>);
static_assert(detail::is_column_of_numbers<device_ints::iterator, std::int64_t, std::plus<>>() &&
              detail::is_column_of_numbers<device_ints::reverse_iterator, int, larger>());
static_assert(detail::is_device_policy<std::decay_t<decltype(thrust::device)>> &&
              detail::is_device_policy<detail::system_of<zipped>> &&
              detail::is_device_policy<detail::pooled_policy> &&
              !detail::is_device_policy<std::decay_t<decltype(thrust::seq)>>);

}  // namespace

BOOST_AUTO_TEST_CASE(every_cell_of_the_table) { check_every_cell(); }

BOOST_AUTO_TEST_CASE(reverse_contiguous_ranges) {
  device_ints numbers(support::counting<int>(6));
  int* const raw = thrust::raw_pointer_cast(numbers.data());
  lanewise::reverse(numbers.begin(), numbers.end());
  BOOST_TEST(on_host(numbers) == (ints{5, 4, 3, 2, 1, 0}));
  lanewise::reverse(numbers.data() + 1, numbers.data() + 4);
  BOOST_TEST(on_host(numbers) == (ints{5, 2, 3, 4, 1, 0}));
  lanewise::reverse(thrust::device, raw, raw + 2);
  BOOST_TEST(on_host(numbers) == (ints{2, 5, 3, 4, 1, 0}));
  lanewise::reverse(numbers.rbegin(), numbers.rbegin() + 3);
  BOOST_TEST(on_host(numbers) == (ints{2, 5, 3, 0, 1, 4}));
  lanewise::reverse(numbers.end(), numbers.end());
  lanewise::reverse(numbers.begin(), numbers.begin() + 1);
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { lanewise::reverse(numbers.end(), numbers.begin()); }, {"reverse", "6"}));
  BOOST_TEST(on_host(numbers) == (ints{2, 5, 3, 0, 1, 4}));
}

BOOST_AUTO_TEST_CASE(reverse_zips) {
  device_ints a(ints{3, 5, 7, 9});
  thrust::device_vector<double> b(std::vector<double>{30, 50, 70, 90});
  lanewise::reverse(zip(a.begin(), b.begin()), zip(a.end(), b.end()));
  BOOST_TEST(on_host(a) == (ints{9, 7, 5, 3}));
  BOOST_TEST(on_host(b) == (std::vector<double>{90, 70, 50, 30}));

  // Nested, with a column that runs backwards and one that is named twice.
  const auto rows = zip(a.begin(), zip(b.rbegin(), a.begin()));
  lanewise::reverse(rows, rows + 3);
  BOOST_TEST(on_host(a) == (ints{5, 7, 9, 3}));
  BOOST_TEST(on_host(b) == (std::vector<double>{90, 30, 50, 70}));
}

BOOST_AUTO_TEST_CASE(zips_of_many_tiles) {
  const ints numbers = support::counting<int>(50001);
  const ints backwards = support::reversed(numbers);
  lanewise::soa_pair<int> in(lanewise::device_array<int>{numbers},
                             lanewise::device_array<int>{backwards});
  lanewise::soa_pair<int> out(numbers.size());
  BOOST_TEST((lanewise::reverse_copy(in.cbegin(), in.cend(), out.begin()) == out.end()));
  lanewise::reverse(in.rbegin(), in.rend());
  for (const auto* pair : {&in, &out}) {
    BOOST_TEST(
        (support::holds(pair->first(), backwards) && support::holds(pair->second(), numbers)));
  }
}

BOOST_AUTO_TEST_CASE(reverse_host_ranges) {
  ints numbers{1, 2, 3};
  lanewise::reverse(numbers.data(), numbers.data() + 3);
  BOOST_TEST(numbers == (ints{3, 2, 1}));
  lanewise::reverse(thrust::host, numbers.begin(), numbers.begin() + 2);
  lanewise::reverse(thrust::seq, numbers.begin() + 1, numbers.end());
  BOOST_TEST(numbers == (ints{2, 1, 3}));

  std::list<std::string> words{"a", "b", "c"};
  lanewise::reverse(words.begin(), words.end());
  BOOST_TEST(words.front() == "c");
}

BOOST_AUTO_TEST_CASE(reverse_zips_on_the_host) {
  ints a = support::counting<int>(6);
  std::vector<char> b{'a', 'b', 'c', 'd', 'e', 'f'};
  const auto rows = zip(a.begin(), b.begin());
  lanewise::reverse(rows, rows + 6);
  BOOST_TEST(a == (ints{5, 4, 3, 2, 1, 0}));
  BOOST_TEST(b == (std::vector<char>{'f', 'e', 'd', 'c', 'b', 'a'}));
  const auto backwards = thrust::make_reverse_iterator(rows + 5);
  lanewise::reverse(thrust::seq, backwards, backwards + 5);
  BOOST_TEST(a == (ints{1, 2, 3, 4, 5, 0}));
}

BOOST_AUTO_TEST_CASE(reverse_by_the_fallback) {
  device_ints numbers(support::counting<int>(5));
  device_ints other(support::counting(3, 10));
  const device_ints even(ints{0, 2, 4});
  const auto picked = thrust::make_permutation_iterator(numbers.begin(), even.begin());
  lanewise::reverse(picked, picked + 3);
  BOOST_TEST(on_host(numbers) == (ints{4, 1, 2, 3, 0}));
  lanewise::reverse(zip(picked, other.begin()), zip(picked + 3, other.end()));
  BOOST_TEST(on_host(numbers) == (ints{0, 1, 2, 3, 4}));
  BOOST_TEST(on_host(other) == (ints{12, 11, 10}));

  thrust::device_vector<counted> objects(std::vector<counted>{counted(1), counted(2)});
  lanewise::reverse(objects.begin(), objects.end());
  BOOST_TEST(on_host(objects)[0].value == 2);
}

BOOST_AUTO_TEST_CASE(reverse_copy_in_each_direction) {
  const device_ints in(ints{1, 2, 3});
  device_ints out(4);
  BOOST_TEST((lanewise::reverse_copy(in.begin(), in.end(), out.begin()) == out.begin() + 3));
  BOOST_TEST(on_host(out) == (ints{3, 2, 1, 0}));
  lanewise::reverse_copy(thrust::device, in.rbegin(), in.rend(),
                         thrust::raw_pointer_cast(out.data()));
  BOOST_TEST(on_host(out) == (ints{1, 2, 3, 0}));
  BOOST_TEST((lanewise::reverse_copy(in.begin(), in.end(), out.rbegin()) == out.rbegin() + 3));
  BOOST_TEST(on_host(out) == (ints{1, 1, 2, 3}));
  lanewise::reverse_copy(in.rbegin(), in.rend(), out.rbegin());
  BOOST_TEST(on_host(out) == (ints{1, 3, 2, 1}));
  BOOST_TEST((lanewise::reverse_copy(in.end(), in.end(), out.begin()) == out.begin()));

  device_ints second(3);
  lanewise::reverse_copy(zip(in.begin(), in.rbegin()), zip(in.end(), in.rend()),
                         zip(out.begin(), second.rbegin()));
  BOOST_TEST((on_host(out) == ints{3, 2, 1, 1} && on_host(second) == ints{3, 2, 1}));
  lanewise::reverse_copy(zip(in.rbegin(), in.begin()), zip(in.rend(), in.end()),
                         zip(out.begin(), second.begin()));
  BOOST_TEST((on_host(out) == ints{1, 2, 3, 1} && on_host(second) == ints{3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(reverse_copy_by_the_fallback) {
  const device_ints in(ints{1, 2, 3});
  thrust::device_vector<float> floats(3);
  lanewise::reverse_copy(in.begin(), in.end(), floats.begin());
  BOOST_TEST(on_host(floats) == (std::vector<float>{3, 2, 1}));

  device_ints out(3);
  const thrust::counting_iterator<int> seven(7);
  lanewise::reverse_copy(seven, seven + 3, out.begin());
  BOOST_TEST(on_host(out) == (ints{9, 8, 7}));

  const thrust::device_vector<counted> objects(std::vector<counted>{counted(1), counted(2)});
  thrust::device_vector<counted> copies(2);
  lanewise::reverse_copy(objects.begin(), objects.end(), copies.begin());
  BOOST_TEST(on_host(copies)[0].value == 2);
  BOOST_TEST(lanewise::reduce(objects.begin(), objects.end(), counted(4)).value == 7);

  ints host(3);
  lanewise::reverse_copy(in.begin(), in.end(), host.begin());
  BOOST_TEST(host == (ints{3, 2, 1}));
  lanewise::reverse_copy(host.begin(), host.end(), out.begin());
  BOOST_TEST(on_host(out) == (ints{1, 2, 3}));
  ints grown;
  lanewise::reverse_copy(host.begin(), host.end(), std::back_inserter(grown));
  BOOST_TEST(grown == (ints{1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(reduce_has_thrusts_accumulator_types) {
  const thrust::device_vector<std::uint8_t> bytes(3, 120);
  static_assert(
      std::is_same_v<decltype(lanewise::reduce(bytes.begin(), bytes.end())), std::uint8_t>);
  BOOST_TEST(lanewise::reduce(bytes.begin(), bytes.end()) == 104);
  BOOST_TEST(lanewise::reduce(thrust::device, bytes.begin(), bytes.end(), 1) == 361);

  const thrust::device_vector<float> halves(4, 1.5F);
  BOOST_TEST(lanewise::reduce(halves.rbegin(), halves.rend(), 0.25) == 6.25);
  BOOST_TEST(lanewise::reduce(halves.begin(), halves.end(), 0) == 4);  // Each is cut to an int.
  BOOST_TEST(lanewise::reduce(halves.end(), halves.end(), 7.0F) == 7.0F);

  const thrust::device_vector<float> cancelling(std::vector<float>{1e8F, 1, 1, -1e8F, 1});
  BOOST_TEST(lanewise::reduce(cancelling.begin(), cancelling.end(), 0.0F, add_in_double{}) == 3);
}

BOOST_AUTO_TEST_CASE(reduce_with_any_operator_and_iterator) {
  const device_ints numbers(ints{3, 9, 4});
  const int* const raw = thrust::raw_pointer_cast(numbers.data());
  BOOST_TEST(lanewise::reduce(thrust::device, raw, raw + 3) == 16);
  BOOST_TEST(lanewise::reduce(numbers.begin(), numbers.end(), 2, cuda::std::multiplies<int>()) ==
             216);
  BOOST_TEST(lanewise::reduce(numbers.begin(), numbers.end(), 5, larger{}) == 9);

  const auto rows = zip(numbers.begin(), numbers.rbegin());
  BOOST_TEST(
      (lanewise::reduce(rows, rows + 2, add_rows::row(0, 0), add_rows{}) == add_rows::row(12, 13)));
  const thrust::counting_iterator<int> one(1);
  BOOST_TEST(lanewise::reduce(one, one + 4) == 10);

  const double on_stack[] = {1, 2};
  BOOST_TEST(lanewise::reduce(on_stack, on_stack + 2, 0.5) == 3.5);
  const thrust::host_vector<int> host(3, 2);
  BOOST_TEST(lanewise::reduce(thrust::host, host.begin(), host.end()) == 6);
}

BOOST_AUTO_TEST_CASE(unqualified_calls_stay_unambiguous) {
  lanewise::device_array<int> array{1, 2, 3};
  reverse(lanewise::exec_policy(), array.begin(), array.end());  // Finds Thrust's.
  BOOST_TEST(reduce(lanewise::exec_policy(), array.begin(), array.begin() + 2) == 5);

  std::vector<lanewise::stream_ref> streams(2);  // Its iterators bring our namespace along.
  const support::stream stream;
  streams[0] = stream;
  reverse(streams.begin(), streams.end());  // Finds the standard library's.
  BOOST_TEST(streams[1].get() == stream.get());
}

BOOST_AUTO_TEST_SUITE_END()
