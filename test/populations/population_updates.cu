// `population::update`, against a serial model.
#include <stdexcept>

#include "cells/repeatable.hpp"
#include "populations/model.hpp"

BOOST_AUTO_TEST_SUITE(population_updates)

using namespace support;
using lanewise::device_array;
using lanewise::row_adder;
using lanewise::row_editor;

namespace {

/// Each of the three populations has just the room that it comes to need, and `spare` rows more.
void check_steps(std::size_t size, const life& rule, std::size_t spare) {
  std::array<id_rows, 3> ids{some_ids(size), some_ids(5)};
  const std::array<id_rows, 3> start = ids;
  std::size_t most = size;
  for (int step = 0; step < 2; ++step) {
    model_update(rule, ids[0], ids[1], ids[2]);
    most = std::max(most, ids[0].size());
  }
  people crowd = people_of(start[0], most + spare);
  people alike = people_of(start[1], ids[1].size() + spare);
  lanewise::population<std::uint64_t> plain(ids[2].size() + spare);
  for (int step = 0; step < 2; ++step) {
    crowd.update(rule, alike, plain);
  }
  BOOST_TEST((holds_people(crowd, ids[0]) && holds_people(alike, ids[1]) &&
              holds(plain.rows().column<0>(), ids[2])),
             size << " rows, " << rule.deaths << " deaths and " << rule.parents << " parents");
}

/// Row 1 dies and has so many children.
struct one_parent {
  int children;

  LANEWISE_HOST_DEVICE void operator()(row_editor<int> row, int& number) const {
    for (int child = 0; row.index() == 1 && child < children; ++child) {
      row.remove();
      row.add(100 + child);
    }
    ++number;
  }
};

struct hand_over {
  lanewise::device_span<const int> shift;

  LANEWISE_HOST_DEVICE void operator()(row_editor<int>& row, row_adder<int>& other,
                                       int number) const {
    row.remove();
    other.add(number + shift[0]);
  }
};

struct flip {
  LANEWISE_HOST_DEVICE void operator()(row_editor<bool>& row, bool& flag) const {
    row.add(flag);
    flag = !flag;
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(is_the_serial_model) {
  const life rules[] = {{0, 0}, {1000, 0},     {0, 1000}, {1000, 1000},
                        {2, 2}, {100, 100, 3}, {900, 50}, {500, 1, 700}};
  for (const std::size_t size : {0, 1, 31, 32, 33, 513, 5000}) {
    for (const life& rule : rules) {
      if (takes_next_case()) {
        check_steps(size, rule, size % 2 * 700);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(on_several_runs_of_rows_and_any_number_of_threads) {
  with_each_thread_count([] { check_steps(70001, {100, 50, 3}, 0); });
  check_steps(65536, {1, 0}, 300000);
  check_steps(65537, {0, 1}, 0);
}

BOOST_AUTO_TEST_CASE(gives_these_very_rows_on_both_back_ends) {
  people crowd = people_of(some_ids(40000), 50000);
  for (int step = 0; step < 5; ++step) {
    crowd.update(life{100, 50, 3});
  }
  device_array<std::uint64_t> ids;
  ids.copy_from(crowd.rows().column<0>());
  BOOST_TEST(digest(ids) == 12064504544178670813U);
}

BOOST_AUTO_TEST_CASE(a_parent_that_dies_may_fill_the_whole_capacity) {
  lanewise::population<int> numbers(1000);
  numbers.append(device_array<int>{10, 20, 30, 40});
  numbers.update(one_parent{997});
  std::vector<int> expected = counting(1000, 97);
  std::copy_n(std::array{11, 41, 31}.begin(), 3, expected.begin());
  BOOST_TEST(holds(numbers.rows().column<0>(), expected));
}

BOOST_AUTO_TEST_CASE(rows_that_do_not_fit_stop_their_population_alone) {
  for (const int children : {998, 5000}) {
    lanewise::population<int> numbers(1000);
    numbers.append(device_array<int>{10, 20, 30, 40});
    const auto before = numbers.rows().column<0>();
    numbers.update(one_parent{children});
    const std::string needed = "capacity of " + std::to_string(children + 3);
    BOOST_TEST(throws<std::length_error>([&] { return numbers.size(); }, {needed.c_str()}));
    BOOST_TEST(throws<std::length_error>([&] { numbers.update(one_parent{0}); }, {needed.c_str()}));
    BOOST_TEST(holds(before, {11, 21, 31, 41}));
    numbers.clear();
    numbers.append(device_array<int>{1, 2});
    numbers.update(one_parent{1});
    BOOST_TEST(holds(numbers.rows().column<0>(), {2, 100}));
  }

  const device_array<int> shift{5};
  for (const std::size_t capacity : {0, 2}) {
    lanewise::population<int> givers(3);
    lanewise::population<int> takers(capacity);
    givers.append(device_array<int>{1, 2, 3});
    givers.update(hand_over{shift}, takers);
    BOOST_TEST(throws<std::length_error>([&] { takers.synchronize(); }, {"capacity of 3"}));
    BOOST_TEST(throws<std::length_error>([&] { givers.update(hand_over{shift}, takers); }));
    BOOST_TEST(givers.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_population_that_is_named_twice_is_refused) {
  const id_rows ids = some_ids(9);
  lanewise::population<std::uint64_t> plain(9);
  people crowd = people_of(ids, 9);
  BOOST_TEST(
      throws<std::invalid_argument>([&] { crowd.update(life{}, crowd, plain); }, {"named twice"}));
  BOOST_TEST(holds_people(crowd, ids));
}

BOOST_AUTO_TEST_CASE(follows_and_precedes_the_streams_of_the_others) {
  const std::array<stream, 3> streams;
  for (const stream& slow : streams) {
    lanewise::population<int> givers(2, streams[0]);
    lanewise::population<int> takers(4, streams[1]);
    device_array<int> shift({0}, streams[2]);
    const device_array<int> given({1, 2}, streams[0]);
    const device_array<int> taken({7}, streams[1]);
    slow.delay();
    givers.append(given);
    takers.append(taken);
    shift.fill(10);
    givers.update(hand_over{shift}, takers);
    shift.fill(0);
    takers.append(taken);
    BOOST_TEST(holds(takers.rows().column<0>(), {7, 11, 12, 7}));
  }
}

BOOST_AUTO_TEST_CASE(any_byte_but_zero_is_true) {
  lanewise::population<bool> flags(4);
  device_array<std::uint8_t> bytes{0, 6};
  flags.append(lanewise::device_span(reinterpret_cast<bool*>(bytes.data()), 2));
  flags.update(flip{});
  BOOST_TEST(holds(flags.rows().column<0>(), {true, false, false, true}));
}

BOOST_AUTO_TEST_CASE(borrows_its_capacity_and_nine_bytes_a_row_or_else_changes_nothing) {
  constexpr std::size_t capacity = 200000;
  counting_resource resource;
  people crowd(capacity, {}, &resource);
  id_rows ids = some_ids(1000);
  crowd.append(table_of(ids));
  resource.limit_bytes = resource.live_bytes + capacity;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { crowd.update(life{100, 100}); }));
  resource.limit_bytes = resource.live_bytes + capacity * (13 + 9);
  crowd.update(life{100, 100});
  model_update({100, 100}, ids);
  BOOST_TEST(holds_people(crowd, ids));
}

BOOST_AUTO_TEST_SUITE_END()
