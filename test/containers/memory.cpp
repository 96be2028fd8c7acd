// Memory resources, what the operations allocate, and what a failed allocation leaves behind.
#include <functional>

#include "support/checks.hpp"

using lanewise::device_array;
using support::counting;
using support::holds;

BOOST_AUTO_TEST_SUITE(memory)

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
      resource.fail_at = resource.allocations + column;
      BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { change(pair); }, {"refused"}));
      BOOST_TEST((holds(pair.first(), {1, 2, 3}) && holds(pair.second(), {4, 5, 6})));
      BOOST_TEST(resource.live_bytes == sizeof(int) * 2 * 4);
      BOOST_CHECK_NO_THROW(change(pair));
    }
  }
  BOOST_TEST(resource.live_bytes == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
