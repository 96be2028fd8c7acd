// `scatter_from` and `unpack_from` with indices that name a row twice, against a serial loop.
#include <cstdint>

#include "support/guarded_table.hpp"

BOOST_AUTO_TEST_SUITE(repeats)

using namespace support;
using lanewise::device_array;

namespace {

row_list random_places(std::size_t count, std::size_t size, std::mt19937_64& random) {
  row_list places(count);
  std::generate(places.begin(), places.end(), [&] { return random() % size; });
  return places;
}

struct record {
  int id;
  double mass;
};

}  // namespace

BOOST_AUTO_TEST_CASE(the_last_row_wins_whole) {
  for_each_table([](const table_case& each, auto types) {
    const std::size_t size = each.size / 8 + 1;
    const row_list places = random_places(each.size, size, *each.random);
    guarded_table source = each.make(each.size);
    guarded_table target = each.make(size);
    target.as(types).scatter_from(source.as(types), device_array<std::size_t>(places),
                                  lanewise::random_order);
    BOOST_TEST(target.holds(source, counting<std::size_t>(each.size), places));
  });
}

// Few indices among many rows are looked up in a table, and others in a bit for each row.
BOOST_AUTO_TEST_CASE(one_repeat_is_found_wherever_it_lies) {
  constexpr int size = 300000;
  for (const int count : {2, 100, 70000}) {
    for (const int later : {1, count / 2, count - 1}) {
      std::vector<int> places(count);
      std::generate(places.begin(), places.end(),
                    [next = 0, count]() mutable { return next++ * (size / count); });
      places[later] = places[0];
      const device_array<int> indices(places);
      std::vector<int> expected = counting<int>(size);
      for (int i = 0; i < count; ++i) {
        expected[places[i]] = i;
      }

      const numbered source = numbered_rows(count);
      numbered scattered = numbered_rows(size);
      scattered.scatter_from(source, indices);
      device_array<record> records;
      records.interleave_from(source);
      numbered unpacked = numbered_rows(size);
      unpacked.unpack_from(records, indices);
      BOOST_TEST((has_rows(scattered, expected) && has_rows(unpacked, expected)),
                 count << ", " << later);
    }
  }
}

BOOST_AUTO_TEST_CASE(plain_elements_are_unpacked_alike) {
  lanewise::soa_pair<int> pairs(2);
  pairs.unpack_from(device_array<int>{1, 2, 3, 4, 5, 6}, device_array<int>{1, 1, 1});
  BOOST_TEST((holds(pairs.first(), {0, 5}) && holds(pairs.second(), {0, 6})));
}

BOOST_AUTO_TEST_CASE(a_bad_index_among_repeats_changes_nothing) {
  device_array<int> target{7, 8};
  for (const int bad : {2, -1}) {
    BOOST_TEST(throws<std::out_of_range>(
        [&] { target.scatter_from(device_array<int>(3), device_array<int>{0, 0, bad}); },
        {"at position 2"}));
  }
  BOOST_TEST(holds(target, {7, 8}));
}

BOOST_AUTO_TEST_CASE(the_check_of_few_indices_borrows_nothing_for_the_other_rows) {
  counting_resource resource;
  device_array<std::uint8_t> target(std::size_t{1} << 26, lanewise::no_init, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  const device_array<std::uint8_t> source{1, 2, 3};
  const device_array<int> indices{5, 1 << 25, 6};
  target.scatter_from(source, indices);
  BOOST_TEST((resource.peak_bytes - own_bytes == 0U && target.get(1 << 25) == 2));
}

BOOST_AUTO_TEST_SUITE_END()
