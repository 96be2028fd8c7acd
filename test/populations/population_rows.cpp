// The members of a population that need no nvcc.
#include <stdexcept>

#include "populations/model.hpp"

BOOST_AUTO_TEST_SUITE(population_rows)

using namespace support;
using lanewise::device_array;
using numbers = lanewise::population<int>;

BOOST_AUTO_TEST_CASE(starts_empty_and_takes_rows_until_it_is_full) {
  const stream own;
  counting_resource resource;
  {
    people crowd(9001, own, &resource);
    BOOST_TEST((crowd.capacity() == 9001 && crowd.empty() && crowd.rows().empty()));
    BOOST_TEST((crowd.stream() == lanewise::stream_ref(own) && crowd.resource() == &resource));
    const id_rows ids = some_ids(9001);
    const auto table = table_of(ids);
    own.delay();
    crowd.append(table.subspan(0, 0));
    crowd.append(table.subspan(0, 7));
    crowd.append(lanewise::column_set(table.subspan(7, 4000)));
    const auto backwards = table.subspan(4007, 4994).reverse();
    crowd.append(backwards.reversed());
    BOOST_TEST((crowd.size() == 9001 && holds_people(crowd, ids)));
    crowd.clear();
    BOOST_TEST((crowd.empty() && crowd.capacity() == 9001));
  }
  BOOST_TEST(resource.live_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(takes_records_and_large_elements) {
  struct record {
    char kind;
    double mass;
  };
  lanewise::population<char, double> mixed(5);
  mixed.append(device_array<record>{{'a', 1}, {'b', 2}});
  mixed.append(device_array<record>{{'c', 3}});
  BOOST_TEST(
      (holds(mixed.rows().first(), {'a', 'b', 'c'}) && holds(mixed.rows().second(), {1, 2, 3})));

  std::vector<blob<40001>> wide(3);
  for (auto& element : wide) {
    std::iota(element.begin(), element.end(), &element - wide.data());
  }
  lanewise::population<blob<40001>> large(3);
  large.append(device_array<blob<40001>>(wide));
  BOOST_TEST(holds(large.rows().column<0>(), wide));
}

BOOST_AUTO_TEST_CASE(takes_its_own_rows_even_from_before_a_clear) {
  const id_rows ids = some_ids(20000);
  people crowd = people_of(ids, 40000);
  const auto before = crowd.rows();
  crowd.append(before);
  BOOST_TEST(holds(crowd.rows().column<0>().subspan(20000, 20000), ids));
  crowd.clear();
  crowd.append(before.reversed());
  BOOST_TEST(holds_people(crowd, reversed(ids)));
}

BOOST_AUTO_TEST_CASE(only_reserve_moves_the_rows) {
  const id_rows ids = some_ids(1000);
  people crowd = people_of(ids, 1000);
  const auto addresses = crowd.rows().data();
  crowd.reserve(10);
  BOOST_TEST((crowd.rows().data() == addresses && crowd.capacity() == 1000));
  BOOST_TEST(throws<std::length_error>([&] { crowd.reserve(SIZE_MAX / 2); }));
  crowd.reserve(1001);
  BOOST_TEST((crowd.capacity() == 1001 && holds_people(crowd, ids)));
  crowd.append(table_of({5}));
  BOOST_TEST(crowd.size() == 1001U);
}

BOOST_AUTO_TEST_CASE(rows_that_do_not_fit_stop_it_until_it_is_cleared) {
  numbers crowd(4);
  crowd.append(device_array<int>{1, 2, 3});
  const auto before = crowd.rows().column<0>();
  const device_array<int> more{4, 5};
  crowd.append(more);
  const auto says_so = [](auto call) {
    return throws<std::length_error>(call, {"capacity of 5", "has 4"});
  };
  BOOST_TEST(says_so([&] { return crowd.size(); }));
  BOOST_TEST(says_so([&] { return crowd.rows(); }));
  BOOST_TEST(says_so([&] { crowd.synchronize(); }));
  BOOST_TEST(says_so([&] { crowd.reserve(9); }));
  BOOST_TEST(says_so([&] { crowd.append(more.subspan(0, 1)); }));
  BOOST_TEST(holds(before, {1, 2, 3}));
  crowd.clear();
  crowd.append(more);
  BOOST_TEST(holds(crowd.rows().column<0>(), {4, 5}));
}

BOOST_AUTO_TEST_CASE(a_clear_hides_no_stop_that_has_not_been_thrown) {
  const stream slow;
  const device_array<int> two({1, 2}, slow);
  for (const bool host_knows : {false, true}) {
    numbers crowd(1, slow);
    slow.delay();
    crowd.append(two);
    if (host_knows) {
      two.synchronize();
    }
    BOOST_TEST(throws<std::length_error>(
        [&] {
          crowd.clear();
          return crowd.size();
        },
        {"capacity of 2"}));
    crowd.clear();
    crowd.append(two.subspan(1, 1));
    BOOST_TEST(holds(crowd.rows().column<0>(), {2}));
  }
}

BOOST_AUTO_TEST_CASE(a_late_stop_does_not_reach_another_population) {
  const stream slow;
  const device_array<int> two({1, 2}, slow);
  {
    numbers gone(1, slow);
    slow.delay();
    gone.append(two);
  }
  numbers other(1);
  two.synchronize();
  other.append(two.subspan(1, 1));
  BOOST_TEST(holds(other.rows().column<0>(), {2}));
}

BOOST_AUTO_TEST_CASE(one_that_was_moved_from_is_empty_and_can_be_used_again) {
  const device_array<int> two{1, 2};
  std::array<numbers, 3> all{numbers(2)};
  all[0].append(two);
  all[1] = std::move(all[0]);
  swap(all[1], all[2]);
  BOOST_TEST((all[0].empty() && all[0].capacity() == 0 && all[1].empty() && all[2].size() == 2));
  all[0].reserve(2);
  all[0].append(two);
  all[1].append(two);
  BOOST_TEST(holds(all[0].rows().column<0>(), {1, 2}));
  BOOST_TEST(throws<std::length_error>([&] { return all[1].size(); }, {"capacity of 2", "has 0"}));
}

BOOST_AUTO_TEST_SUITE_END()
