// Memory resources, what the operations allocate, and what a failed allocation leaves behind.
#include <functional>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(memory)

using lanewise::device_array;
using support::counting;
using support::holds;

BOOST_AUTO_TEST_CASE(only_containers_allocate_and_only_their_bytes) {
  support::counting_resource resource;
  lanewise::memory_resource* const before = lanewise::set_default_memory_resource(&resource);
  {
    device_array<int> array(100001, 1);
    array.reverse_in_place();
    BOOST_TEST(array.reduce() == 100001);
    BOOST_TEST(resource.allocations == 1U);
    BOOST_TEST(resource.live_bytes == 400004U);
  }
  BOOST_TEST(lanewise::set_default_memory_resource(nullptr) == &resource);
  BOOST_TEST(lanewise::default_memory_resource() == before);
}

BOOST_AUTO_TEST_CASE(running_out_changes_nothing) {
  constexpr std::size_t too_many = std::size_t{1} << 45;
  for (auto* resource : {lanewise::default_memory_resource(), lanewise::cuda_malloc_resource()}) {
    device_array<int> array({1, 2, 3}, {}, resource);
    BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { array.resize(too_many); },
                                                        {"resize", "35184372088832"}));
    lanewise::trim_memory();
    BOOST_TEST(holds(array.reverse(), {3, 2, 1}));
  }
}

BOOST_AUTO_TEST_CASE(a_refused_allocation_leaves_every_column) {
  using table = lanewise::soa_pair<int>;
  const table longer(50);
  const device_array<int> rows(100);
  const std::function<void(table&)> changes[] = {
      [](table& t) { t.resize(50); },
      [](table& t) { t.reserve(50); },
      [](table& t) { t.shrink_to_fit(); },
      [](table& t) { t = t.clone(); },
      [](table& t) { t = t.reverse(); },
      [&](table& t) { t.copy_from(longer); },
      [&](table& t) { t.reverse_from(longer); },
      [&](table& t) { t.interleave_from(longer, longer); },
      [&](table& t) { t.deinterleave_from(rows); }};

  support::counting_resource resource;
  for (const auto& change : changes) {
    for (const std::size_t column : {1, 2}) {
      table pair(device_array<int>(counting(3, 1), {}, &resource),
                 device_array<int>(counting(3, 4), {}, &resource));
      pair.reserve(4);
      resource.fail_from = resource.allocations + column;
      BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { change(pair); }, {"refused"}));
      BOOST_TEST((holds(pair.first(), {1, 2, 3}) && holds(pair.second(), {4, 5, 6})));
      BOOST_TEST(resource.live_bytes == sizeof(int) * 2 * 4);
      resource.fail_from = SIZE_MAX;
      BOOST_CHECK_NO_THROW(change(pair));
    }
  }
  BOOST_TEST(resource.live_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(a_table_that_fills_most_of_the_memory_still_changes_its_capacity) {
  using table = lanewise::soa<int, float, int, unsigned>;
  struct record {
    int a;
    float b;
    int c;
    unsigned d;
  };
  constexpr std::size_t size = 6000;
  const device_array<record> last{{size - 1, 0, size - 1, 0}};
  const std::function<void(table&)> changes[] = {
      [](table& t) { t.append(t.subspan(size - 1, 1)); },
      [&](table& t) { t.append(last); },
      [](table& t) { lanewise::column_set(t).append(t.subspan(size - 1, 1)); },
      [](table& t) { t.resize(size + 1), t.subspan(size, 1).copy_from(t.subspan(size - 1, 1)); },
      [](table& t) { t.reserve(size + 1), t.append(t.subspan(size - 1, 1)); },
      [](table& t) { t.append(t.subspan(size - 1, 1)), t.shrink_to_fit(); }};
  std::vector<int> expected = counting<int>(size);
  expected.push_back(size - 1);
  for (const auto& change : changes) {
    support::counting_resource resource;
    table rows(size, {}, &resource);
    resource.limit_bytes = resource.live_bytes * 10 / 6;
    rows.column<0>().copy_from_host(expected.data(), size);
    rows.column<2>().copy_from(rows.column<0>());
    change(rows);
    BOOST_TEST((holds(rows.column<0>(), expected) && holds(rows.column<2>(), expected)));
  }
}

BOOST_AUTO_TEST_CASE(one_that_has_no_room_to_grow_stays_where_it_is) {
  support::counting_resource resource;
  lanewise::soa<int, int, int, int> rows(1000, {}, &resource);
  resource.limit_bytes = resource.live_bytes * 3 / 2;  // Enough for the first column alone.
  const auto addresses = rows.data();
  BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { rows.resize(1500); }, {"resize"}));
  BOOST_TEST((rows.data() == addresses && rows.size() == 1000U));
}

BOOST_AUTO_TEST_CASE(a_result_does_without_spare_capacity_if_it_must) {
  support::counting_resource resource;
  device_array<int> target(1000, {}, {}, &resource);
  resource.limit_bytes = 2100 * sizeof(int);
  target.copy_from(device_array<int>(1001, 7));
  BOOST_TEST(target.reduce() == 7007);
}

BOOST_AUTO_TEST_SUITE_END()
