// Constructors, sizing, ownership and host transfer.
#include <complex>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(containers)

using lanewise::device_array;
using lanewise::device_span;
using lanewise::no_init;
using support::counting;
using support::holds;
using support::throws;

namespace {

struct defaulted {
  int value = 7;
};

struct no_default {
  explicit no_default(int given) : value(given) {}
  int value;
};

struct alignas(1024) over_aligned {
  int value;
};

template <class Array, class = void>
constexpr bool gives_data = false;
template <class Array>
constexpr bool gives_data<Array, std::void_t<decltype(std::declval<Array>().data())>> = true;

using ints = device_array<int>;
static_assert(!std::is_copy_constructible_v<ints> && std::is_nothrow_move_constructible_v<ints> &&
              std::is_nothrow_move_assignable_v<ints> && std::is_nothrow_swappable_v<ints>);
static_assert(gives_data<ints&> && gives_data<const ints&> && !gives_data<ints>);
static_assert(std::is_convertible_v<ints&, device_span<int>> &&
              std::is_convertible_v<ints&, device_span<const int>> &&
              std::is_convertible_v<const ints&, device_span<const int>> &&
              std::is_convertible_v<device_span<int>, device_span<const int>>);
static_assert(!std::is_constructible_v<device_span<int>, const ints&> &&
              !std::is_constructible_v<device_span<const int>, ints> &&
              !std::is_constructible_v<device_span<int>, device_span<const int>>);

static_assert(!std::is_convertible_v<int, lanewise::stream_ref>);
static_assert(!std::is_constructible_v<device_array<bool>, int, lanewise::memory_resource*>);

}  // namespace

BOOST_AUTO_TEST_CASE(constructors) {
  BOOST_TEST(ints().empty());
  BOOST_TEST(holds(ints(3), {0, 0, 0}));
  BOOST_TEST(holds(ints(3, 5), {5, 5, 5}));
  BOOST_TEST(holds(ints({1, 2, 3}), {1, 2, 3}));
  BOOST_TEST(holds(ints{3, 5}, {3, 5}));
  BOOST_TEST(holds(ints(counting<int>(5000)), counting<int>(5000)));
  BOOST_TEST(holds(device_array<float>(2, 1.5), {1.5F, 1.5F}));
  BOOST_TEST(ints(9, no_init).size() == 9U);
}

BOOST_AUTO_TEST_CASE(any_trivially_copyable_type) {
  const std::vector<bool> flags{true, false, false};
  BOOST_TEST(holds(device_array<bool>(flags).reverse(), {false, false, true}));
  BOOST_TEST(device_array<defaulted>(3).get(2).value == 7);
  BOOST_TEST(holds(device_array<std::complex<double>>(2, {1, 2}), {{1, 2}, {1, 2}}));

  device_array<no_default> plain(3, no_default(4));
  plain.set(0, no_default(9));
  plain.reverse_in_place();
  BOOST_TEST(plain.to_host()[2].value == 9);

  for (auto* resource : {lanewise::default_memory_resource(), lanewise::cuda_malloc_resource()}) {
    const ints neighbour(1, 0, {}, resource);
    const device_array<over_aligned> wide({{1}, {2}}, {}, resource);
    BOOST_TEST(reinterpret_cast<std::uintptr_t>(wide.data()) % 1024 == 0U);
    BOOST_TEST(wide.reverse().get(0).value == 2);
  }
}

BOOST_AUTO_TEST_CASE(a_stream_is_never_a_value) {
  const support::stream stream;
  for (const auto& flags : {device_array<bool>(4, stream.get()), device_array<bool>(4, stream),
                            device_array<bool>(4, lanewise::stream_ref(stream))}) {
    BOOST_TEST(holds(flags, {false, false, false, false}));
    BOOST_TEST(flags.stream().get() == stream.get());
  }
  BOOST_TEST(holds(device_array<std::complex<double>>(4, 0), {0, 0, 0, 0}));
  BOOST_TEST(holds(device_array<void*>(2, nullptr), {nullptr, nullptr}));
}

BOOST_AUTO_TEST_CASE(resize_keeps_elements_and_capacity) {
  ints array{1, 2, 3};
  array.resize(5);
  BOOST_TEST(holds(array, {1, 2, 3, 0, 0}));
  array.resize(2);
  array.resize(3);
  BOOST_TEST(holds(array, {1, 2, 0}));
  array.resize(100, no_init);
  BOOST_TEST(holds(array.subspan(0, 3), {1, 2, 0}));

  array.resize(2);
  array.reserve(1);
  BOOST_TEST(array.capacity() == 100U);
  array.reserve(200);
  BOOST_TEST(array.capacity() == 200U);
  array.shrink_to_fit();
  BOOST_TEST(array.capacity() == 2U);
  BOOST_TEST(holds(array, {1, 2}));
  array.clear();
  BOOST_TEST((array.empty() && array.capacity() == 2));
  array.shrink_to_fit();
  BOOST_TEST(array.capacity() == 0U);
}

BOOST_AUTO_TEST_CASE(growth_is_geometric) {
  support::counting_resource resource;
  ints array(lanewise::stream_ref{}, &resource);
  while (array.size() < 10000) {
    array.resize(array.capacity() + 1);
  }
  BOOST_TEST(resource.allocations < 30U);
}

BOOST_AUTO_TEST_CASE(sizes_that_wrap) {
  constexpr std::size_t size = (std::size_t{1} << 61) + 1;
  device_array<double> array{1, 2};
  BOOST_TEST(throws<std::length_error>([] { return device_array<double>(size); },
                                       {"device_array", "2305843009213693953"}));
  BOOST_TEST(throws<std::length_error>([&] { array.resize(size); }, {"resize"}));
  BOOST_TEST(throws<std::length_error>([&] { array.reserve(size); }, {"reserve"}));
  BOOST_TEST(throws<std::length_error>([&] { return device_span<double>(array.data(), size); }));
  BOOST_TEST(holds(array, {1, 2}));
}

BOOST_AUTO_TEST_CASE(moves_and_copies_carry_stream_and_resource) {
  const support::stream stream;
  support::counting_resource resource;
  {
    ints first({1, 2, 3}, stream, &resource);
    const int* const address = first.data();
    ints second(std::move(first));
    BOOST_TEST(first.empty());  // NOLINT(bugprone-use-after-move): that is promised.
    ints third{9};
    swap(second, third);
    BOOST_TEST(third.data() == address);
    BOOST_TEST(holds(second, {9}));

    ints& alias = third;
    third = std::move(alias);
    const ints copy = third.clone();
    const ints backwards = third.reverse();
    third.fill(0);
    BOOST_TEST(holds(copy, {1, 2, 3}));
    BOOST_TEST(holds(backwards, {3, 2, 1}));
    BOOST_TEST((copy.stream() == stream.get() && backwards.stream() == stream.get()));
    BOOST_TEST(resource.allocations == 3U);
  }
  BOOST_TEST(resource.live_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(host_transfer) {
  ints array;
  const std::vector<int> numbers = counting<int>(4);
  array.copy_from_host(numbers.data(), 4);
  array.subspan(2, 2).copy_from_host(numbers.data(), 2);
  std::vector<int> back(4);
  array.copy_to_host(back.data());
  BOOST_TEST(back == (std::vector<int>{0, 1, 0, 1}));

  BOOST_TEST(throws<std::out_of_range>([&] { return array.get(4); }, {"get", "4"}));
  BOOST_TEST(throws<std::out_of_range>([&] { array.set(7, 0); }, {"set", "7", "4"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.copy_to_host(nullptr); }, {"null"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.copy_from_host(nullptr, 9); }, {"null"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.view().copy_from_host(numbers.data(), 3); },
                                           {"copy_from_host", "4", "3"}));
  BOOST_TEST(holds(array, back));
}

BOOST_AUTO_TEST_CASE(views_check_their_arguments) {
  ints array(counting<int>(6));
  BOOST_TEST(holds(device_span<const int>(array.data() + 1, 2), {1, 2}));
  BOOST_TEST(array.subspan(6, 0).empty());
  BOOST_TEST(device_span<int>(nullptr, 0).empty());

  BOOST_TEST(throws<std::out_of_range>([&] { return array.subspan(7, 0); }, {"subspan", "7", "6"}));
  BOOST_TEST(throws<std::out_of_range>([&] { return array.subspan(2, SIZE_MAX); }));
  BOOST_TEST(throws<std::invalid_argument>([] { return device_span<int>(nullptr, 3); }, {"null"}));
  auto* const crooked = reinterpret_cast<int*>(reinterpret_cast<char*>(array.data()) + 2);
  BOOST_TEST(
      throws<std::invalid_argument>([&] { return device_span<int>(crooked, 3); }, {"align"}));
}

BOOST_AUTO_TEST_CASE(resize_takes_a_value_for_each_column) {
  support::counting_resource resource;
  lanewise::device_array<int> numbers({1}, {}, &resource);
  numbers.resize(3, 7);
  numbers.resize(2, 8);
  lanewise::soa<bool, double> table(1);
  table.resize(2, true, 0.5);
  BOOST_TEST((support::holds(numbers, {1, 7}) && support::holds(table.first(), {false, true}) &&
              support::holds(table.second(), {0, 0.5})));
  BOOST_TEST(
      (numbers.resource() == &resource && table.resource() == lanewise::default_memory_resource()));
  BOOST_TEST(lanewise::ragged<int>({}, &resource).resource() == &resource);
}

BOOST_AUTO_TEST_CASE(a_field_and_a_reversed_view_come_to_the_host) {
  struct record {
    bool is_set;
    double mass;
  };
  const lanewise::device_array<record> records{{true, 1}, {false, 2}};
  BOOST_TEST((records.field(&record::mass).to_host() == std::vector<double>{1, 2}));
  BOOST_TEST((records.field(&record::is_set).to_host() == std::vector{true, false}));
  BOOST_TEST(records.subspan(0, 0).field(&record::mass).to_host().empty());
  BOOST_TEST(records.reversed().to_host().at(0).mass == 2);
}

BOOST_AUTO_TEST_SUITE_END()
