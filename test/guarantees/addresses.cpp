// Only a change of capacity moves a container's elements, so views and graphs go on working.
#include "guarantees/each_operation.hpp"

BOOST_AUTO_TEST_SUITE(addresses)

using namespace guarantees;

BOOST_AUTO_TEST_CASE(its_elements_stay_at_their_addresses) {
  // Large enough for every way that an operation has. A CPU's start from less.
  const byte_array one_byte(1);
  const bool has_device = support::is_on_the_device(one_byte.data());
  const std::size_t periods = (std::size_t{has_device ? 40U << 20 : 300U << 10}) / (3 * period);
  for_each_operation([&](const operation& each, const reference& plain) {
    operands on(plain.setting_for(periods));
    const auto before = on.storage();
    each.on_containers(on);
    const auto after = on.storage();
    for (std::size_t i = 0; i < before.size(); ++i) {
      BOOST_TEST((after[i].first == before[i].first || after[i].second != before[i].second ||
                  each.has(replaces)));
    }
    BOOST_TEST(plain.matches(on));
  });
}

BOOST_AUTO_TEST_SUITE_END()
