// A memory resource that refuses, and containers that have been moved from.
#include "guarantees/each_operation.hpp"

BOOST_AUTO_TEST_SUITE(failures)

using namespace guarantees;

BOOST_AUTO_TEST_CASE(a_resource_that_fails_from_any_call_on) {
  support::counting_resource resource;
  lanewise::set_default_memory_resource(&resource);
  for_each_operation([&](const operation& each, const reference& plain) {
    std::size_t refusals = 0;
    for (bool was_reached = true; was_reached; refusals += was_reached ? 1 : 0) {
      operands on(plain.setting_for(2));
      if (each.has(sizes_target)) {
        on.cramp_targets();
      }
      const std::size_t live_bytes = resource.live_bytes;
      const outcome before = on.read();
      resource.fail_from = resource.allocations + refusals + 1;
      const bool ran_out = runs_out(on, each);
      was_reached = resource.allocations >= std::exchange(resource.fail_from, SIZE_MAX);
      BOOST_TEST(ran_out == (was_reached && each.has(allocates | sizes_target | must_borrow)));
      BOOST_TEST((!ran_out || resource.live_bytes == live_bytes));
      check_recovery(on, each, plain, ran_out, before);
    }
    BOOST_TEST((refusals > 0) == each.has(allocates | sizes_target | borrows | must_borrow));
  });
  lanewise::set_default_memory_resource(nullptr);
  BOOST_TEST(resource.live_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(targets_that_were_moved_from_or_assigned_to_themselves) {
  for_each_operation([](const operation& each, const reference& plain) {
    operands on(plain.setting_for(2));
    const auto disturb = [&](auto& container) {
      auto& same = container;
      container = std::move(same);
      if (each.has(sizes_target)) {
        const auto taken = std::move(container);
      }
    };
    disturb(on.get<target>());
    disturb(on.get<records>());
    disturb(on.get<flat>());
    disturb(on.get<wide_target>());
    disturb(on.get<positions>());
    disturb(on.get<sums>());
    disturb(on.get<cells>());
    disturb(on.get<lists>());
    each.on_containers(on);
    BOOST_TEST(plain.matches(on));
  });
}

BOOST_AUTO_TEST_CASE(no_rows_at_all) {
  for (const operation& each : catalogue()) {
    operands on(setting{0});
    if (each.has(needs_a_row)) {
      BOOST_TEST(support::throws<std::out_of_range>([&] { each.on_containers(on); }));
    } else {
      BOOST_CHECK_NO_THROW(each.on_containers(on));
      BOOST_CHECK_NO_THROW(each.on_views(on));
    }
    BOOST_TEST(on.get<target>().empty(), each.name);
  }
}

BOOST_AUTO_TEST_SUITE_END()
