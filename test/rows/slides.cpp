// `append`, `erase` and `rotate_in_place`.
#include <cstdint>
#include <future>
#include <stdexcept>

#include "rows/slide.hpp"
#include "rows/tuning.hpp"
#include "support/guarded_table.hpp"

BOOST_AUTO_TEST_SUITE(slides)

using namespace support;
using lanewise::device_array;
using ints = device_array<int>;

namespace {

row_list rotated(std::size_t size, std::ptrdiff_t shift) {
  row_list rows = counting<std::size_t>(size);
  if (const auto count = static_cast<std::ptrdiff_t>(size); count > 0) {
    std::rotate(rows.begin(), rows.begin() + (shift % count + count) % count, rows.end());
  }
  return rows;
}

template <class T>
void check_erase(std::size_t size, std::size_t offset, std::size_t count, std::mt19937_64& random) {
  byte_string bytes = random_bytes(size * sizeof(T), random);
  device_array<T> array(size, lanewise::no_init);
  array.copy_from_host(reinterpret_cast<const T*>(bytes.data()), size);
  array.erase(offset, count);
  const auto at = [&](std::size_t row) {
    return bytes.begin() + static_cast<std::ptrdiff_t>(row * sizeof(T));
  };
  bytes.erase(at(offset), at(offset + count));
  BOOST_TEST(
      (bytes_of(array.to_host()) == bytes && array.capacity() == size),
      count << " from " << offset << " of " << size << " elements of " << sizeof(T) << " bytes");
}

}  // namespace

BOOST_AUTO_TEST_CASE(rotations_match_the_reference) {
  for_each_table([](const table_case& each, auto types) {
    const auto size = static_cast<std::ptrdiff_t>(each.size);
    for (const std::ptrdiff_t shift :
         {size, std::ptrdiff_t{-1}, 2 * size + size / 3, PTRDIFF_MIN}) {
      guarded_table table = each.make(each.size);
      table.as(types).rotate_in_place(shift);
      BOOST_TEST(table.holds(table, rotated(each.size, shift)), "by " << shift);
    }
  });
}

// With little scratch or none, as for a table of many times 32 MiB.
BOOST_AUTO_TEST_CASE(long_rotations_go_by_chains) {
  for_each_table([](const table_case& each, auto types) {
    const std::size_t size = each.size;
    const std::size_t golden = size * 618 / 1000;
    for (const std::size_t middle : {size / 2, size / 3, size - size / 5, golden}) {
      guarded_table table = each.make(size);
      const auto columns = lanewise::detail::access::ranges(table.as(types));
      lanewise::detail::launch_rotation({"test", {}, {}, {}}, columns, middle, middle % 2 * 6000);
      BOOST_TEST(table.holds(table, rotated(size, static_cast<std::ptrdiff_t>(middle))),
                 "by " << middle);
    }
  });
}

BOOST_AUTO_TEST_CASE(large_rotations_slide_either_way, *boost::unit_test::label("long")) {
  constexpr lanewise::detail::type_list<blob<1>, blob<200>> types;
  constexpr std::size_t size = lanewise::detail::tuning::rotate_by_sliding_from_bytes.gpu / 200 + 7;
  std::mt19937_64 random(5);
  for (const std::ptrdiff_t shift : {1, -1, 83, -20001}) {
    guarded_table table({1, 200}, size, random() % 16, random);
    table.as(types).rotate_in_place(shift);
    BOOST_TEST(table.holds(table, rotated(size, shift)), "by " << shift);
  }
}

BOOST_AUTO_TEST_CASE(a_rotation_borrows_at_most_32_mib, *boost::unit_test::label("long")) {
  using page = blob<1024>;
  constexpr std::size_t size = 66 << 10;
  counting_resource resource;
  device_array<page> pages(size, page{}, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  page marked{};
  marked.fill(7);
  pages.set(0, marked);
  resource.fail_at = resource.allocations + 1;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { pages.rotate_in_place(-1024); }));
  pages.rotate_in_place(-(16 << 10));
  resource.fail_at = resource.allocations + 1;  // Only its last step needs scratch.
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { pages.rotate_in_place(-(32 << 10)); }));
  pages.rotate_in_place(-(32 << 10));
  BOOST_TEST((pages.get(48 << 10) == marked));
  BOOST_TEST((resource.peak_bytes - own_bytes >= 16U << 20 &&
              resource.peak_bytes - own_bytes <= 32U << 20));
}

BOOST_AUTO_TEST_CASE(erasing_matches_the_reference) {
  std::mt19937_64 random(11);
  for (const std::size_t size : {0, 1, 100, 16384, 70001}) {
    for (const std::size_t wanted : {0, 1, 5, 16384, 20000, 70001}) {
      const std::size_t count = std::min(wanted, size);
      for (const std::size_t offset :
           {std::size_t{0}, random() % (size - count + 1), size - count}) {
        if (takes_next_case()) {
          check_erase<blob<1>>(size, offset, count, random);
          check_erase<blob<6>>(size, offset, count, random);
        }
      }
    }
  }
  check_erase<blob<40000>>(9, 1, 2, random);

  numbered rows = numbered_rows(5);
  rows.erase(1, 2);
  BOOST_TEST(has_rows(rows, {0, 3, 4}));
  BOOST_TEST(throws<std::out_of_range>([&] { rows.erase(2, 2); },
                                       {"erase", "2 elements from offset 2", "within 3"}));
  BOOST_TEST(throws<std::out_of_range>([&] { rows.erase(1, SIZE_MAX); }));
  BOOST_TEST(has_rows(rows, {0, 3, 4}));
}

// racecheck hangs when host threads launch at once.
BOOST_AUTO_TEST_CASE(blocks_that_wait_on_others_share_the_card, *boost::unit_test::label("long")) {
  constexpr int size = 1 << 20;
  constexpr int rounds = 10;
  const auto slide_and_remove = [] {
    const stream own;
    ints numbers(counting<int>(size), own);
    device_array<bool> flags(size, false, own);
    flags.set(0, true);
    for (int round = 0; round < rounds; ++round) {
      numbers.erase(0, 1);
      numbers.remove_if(flags.subspan(0, numbers.size()));
    }
    return holds(numbers, counting<int>(size - 2 * rounds, 2 * rounds));
  };
  std::array<std::future<bool>, 4> results;
  std::generate(results.begin(), results.end(),
                [&] { return std::async(std::launch::async, slide_and_remove); });
  for (std::future<bool>& is_right : results) {
    BOOST_TEST(is_right.get());
  }
}

BOOST_AUTO_TEST_CASE(appending_takes_every_kind_of_source) {
  struct record {
    int id;
    double half;
  };
  const numbered source = numbered_rows(3);
  const device_array<record> records{{7, 7.5}, {8, 8.5}};
  numbered rows;
  rows.append(numbered());
  rows.append(source);
  rows.append(source.reversed());
  rows.append(records);
  rows.append(source.subspan(1, 1));
  BOOST_TEST(has_rows(rows, {0, 1, 2, 2, 1, 0, 7, 8, 1}));

  ints ids{5};
  ids.append(records.field(&record::id));
  BOOST_TEST(holds(ids, {5, 7, 8}));

  lanewise::soa_pair<int> pairs;
  pairs.append(ints{1, 2, 3, 4});
  BOOST_TEST(throws<std::invalid_argument>([&] { pairs.append(ids); }, {"append", "3 elements"}));
  BOOST_TEST((holds(pairs.first(), {1, 3}) && holds(pairs.second(), {2, 4})));
}

BOOST_AUTO_TEST_CASE(a_table_appends_itself_whether_or_not_it_grows) {
  constexpr int size = 5000;
  numbered rows = numbered_rows(size);
  std::vector<int> expected = counting<int>(size);
  const auto also = [&](const std::vector<int>& more) {
    expected.insert(expected.end(), more.begin(), more.end());
  };
  rows.append(rows);
  also(counting<int>(size));
  BOOST_TEST((has_rows(rows, expected) && rows.capacity() == rows.size()));
  rows.append(rows.subspan(0, 3).reversed());
  also({2, 1, 0});
  const int* const storage = rows.first().data();
  rows.append(rows.subspan(size + 1, 2));
  also({1, 2});
  BOOST_TEST((has_rows(rows, expected) && rows.first().data() == storage));
}

BOOST_AUTO_TEST_CASE(appending_grows_geometrically) {
  counting_resource resource;
  ints all({}, &resource);
  const ints one{4};
  for (int i = 0; i < 300; ++i) {
    all.append(one);
  }
  BOOST_TEST((holds(all, std::vector(300, 4)) && resource.allocations < 20U));
}

BOOST_AUTO_TEST_SUITE_END()
