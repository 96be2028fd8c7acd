// A population's `for_each`, `transform_reduce_into` and `sort_by`.
#include <stdexcept>

#include "populations/model.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(population_functions)

using namespace support;
using lanewise::device_array;

namespace {

struct count_visit {
  LANEWISE_HOST_DEVICE void operator()(int& visits) const { ++visits; }
};

struct count_tag {
  lanewise::fixed_point_span<float> tags;

  LANEWISE_HOST_DEVICE void operator()(std::uint64_t /*id*/, std::uint8_t tag,
                                       float /*mass*/) const {
    tags.add(tag, 1);
  }
};

struct one_each {
  LANEWISE_HOST_DEVICE int operator()(std::uint64_t /*id*/, std::uint8_t /*tag*/,
                                      float /*mass*/) const {
    return 1;
  }
};

struct own_number {
  LANEWISE_HOST_DEVICE int operator()(int number) const { return number; }
};

}  // namespace

BOOST_AUTO_TEST_CASE(for_each_visits_the_present_rows_once) {
  lanewise::population<int> visits(5000);
  visits.append(device_array<int>(5000));
  const auto all = visits.rows().column<0>();
  std::vector<int> expected(5000);
  for (const std::size_t size : {0, 1, 512, 3001, 5000}) {
    visits.clear();
    visits.append(all.subspan(0, size));
    visits.for_each(count_visit{});
    std::for_each_n(expected.begin(), size, count_visit{});
    BOOST_TEST(holds(all, expected));
  }

  lanewise::fixed_point_array<float> tags(256, 1);
  const people crowd = people_of(some_ids(3000), 9000);
  crowd.for_each(count_tag{tags.view()});
  device_array<float> counts;
  tags.copy_to(counts);
  BOOST_TEST(counts.reduce() == 3000);
}

BOOST_AUTO_TEST_CASE(a_fold_has_the_bits_of_a_tables_whatever_the_capacity) {
  device_array<float> sum(1);
  device_array<int> count(1);
  for (const std::size_t size : {0, 1, 1024, 1025, 50001}) {
    const id_rows ids = some_ids(size);
    const float expected = table_of(ids).transform_reduce(0.5F, lanewise::plus{}, mass_of_row{});
    for (const std::size_t capacity : {size, std::size_t{400000}}) {
      const people crowd = people_of(ids, capacity);
      with_each_thread_count([&] {
        crowd.transform_reduce_into(sum, 0.5F, lanewise::plus{}, mass_of_row{});
        crowd.transform_reduce_into(count, 3, lanewise::plus{}, one_each{});
        BOOST_TEST((sum.get(0) == expected && count.get(0) == static_cast<int>(size) + 3), size);
      });
    }
  }
  device_array<int> two(2);
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { people(1).transform_reduce_into(two, 0, lanewise::plus{}, one_each{}); }));
}

BOOST_AUTO_TEST_CASE(sorts_stably_and_gives_the_bins) {
  for (const std::size_t size : {0, 1, 700, 20001}) {
    for (const std::size_t spare : {0, 9000}) {
      for (const std::uint64_t bin_count : {1, 512, 70000}) {
        id_rows ids = some_ids(size);
        people crowd = people_of(ids, size + spare);
        const auto addresses = crowd.rows().data();
        device_array<int> offsets;
        crowd.sort_by(bin_of_id{bin_count}, bin_count, offsets);
        BOOST_TEST(holds(offsets, model_sort({bin_count}, ids)));
        BOOST_TEST((holds_people(crowd, ids) && crowd.rows().data() == addresses));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_key_that_names_no_bin_stops_it) {
  for (const int key : {-1, 3}) {
    lanewise::population<int> numbers(9);
    numbers.append(device_array<int>{2, 1, key, 0});
    const auto before = numbers.rows().column<0>();
    device_array<int> offsets{7, 7, 7, 7};
    numbers.sort_by(own_number{}, 3, offsets);
    const std::string words = "key " + std::to_string(key) + " at position 2";
    BOOST_TEST(throws<std::out_of_range>([&] { return offsets.to_host(); }, {words.c_str()}));
    BOOST_TEST((holds(before, {2, 1, key, 0}) && holds(offsets, {0, 0, 0, 0})));
    // The host has waited for the offsets, so a call that does not wait knows it too.
    BOOST_TEST(throws<std::out_of_range>([&] { numbers.for_each(count_visit{}); },
                                         {words.c_str(), "3 bins"}));
    BOOST_TEST(throws<std::out_of_range>([&] { return numbers.size(); }, {words.c_str()}));
    numbers.clear();
    BOOST_TEST(numbers.empty());
  }
}

BOOST_AUTO_TEST_CASE(any_read_throws_once_for_a_call_that_found_it_stopped) {
  device_array<int> offsets(4);
  const lanewise::population<int> other(1);
  const auto throws_once = [&](auto read) {
    {
      lanewise::population<int> gone(1);
      gone.append(device_array<int>{3});
      gone.sort_by(own_number{}, 3, offsets);
    }
    BOOST_TEST(throws<std::out_of_range>(read, {"an earlier call", "key 3"}));
    BOOST_CHECK_NO_THROW(read());
  };
  throws_once([&] { return offsets.get(3); });
  throws_once([&] { return offsets.reduce(); });
  throws_once([&] { offsets.synchronize(); });
  throws_once([&] { return other.size(); });
}

BOOST_AUTO_TEST_CASE(bad_offsets_are_refused_at_once) {
  lanewise::population<int> numbers(4);
  numbers.append(device_array<int>{2, 1, 0, 0});
  device_array<int> three(3);
  BOOST_TEST(
      throws<std::invalid_argument>([&] { numbers.sort_by(own_number{}, 3, three.view()); }));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { numbers.sort_by(own_number{}, 3, numbers.rows().column<0>()); }, {"overlap"}));
  BOOST_TEST(holds(numbers.rows().column<0>(), {2, 1, 0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
