// How rows move to a new order, in `scatter_from`, `permute`, `sort_by` and `sort_from`.
#include <cstdint>
#include <stdexcept>

#include "records/tuning.hpp"
#include "support/guarded_table.hpp"
#include "support/sorted.hpp"

BOOST_AUTO_TEST_SUITE(orders)

using namespace support;
using lanewise::device_array;
using lanewise::low_memory;
using lanewise::random_order;
using lanewise::unchecked;
using ints = device_array<int>;
using row_array = device_array<std::size_t>;

namespace {

namespace tuning = lanewise::detail::tuning;

row_list shuffled(std::size_t size, std::mt19937_64& random) {
  row_list rows = counting<std::size_t>(size);
  std::shuffle(rows.begin(), rows.end(), random);
  return rows;
}

/// Large enough for every route, with two columns of one size and one that records leave out.
struct large_table {
  using wide = std::array<std::size_t, 60>;
  using table = lanewise::soa<std::size_t, wide, std::size_t, std::uint8_t>;
  static constexpr std::size_t row_bytes = sizeof(wide) + 17;
  static constexpr std::size_t size = (std::size_t{32} << 20) / row_bytes + 1;

  counting_resource resource;
  table rows{size, {}, &resource};
  row_list origins = counting<std::size_t>(size);
  std::mt19937_64 random{9};

  large_table() {
    rows.column<0>().copy_from_host(origins.data(), size);
    rows.column<1>().copy_from_host(wide_values().data(), size);
    rows.column<2>().copy_from(rows.column<0>());
    rows.column<3>().copy_from_host(
        std::vector<std::uint8_t>(origins.begin(), origins.end()).data(), size);
  }

  /// Each word tells the row that it started in, and its own place in that.
  [[nodiscard]] std::vector<wide> wide_values() const {
    std::vector<wide> values(size);
    for (std::size_t i = 0; i < size; ++i) {
      std::iota(values[i].begin(), values[i].end(), origins[i] * values[i].size());
    }
    return values;
  }

  /// The most that `reorder(order)` borrows. Checks its result.
  std::size_t borrowed_by(const std::function<void(const row_array&)>& reorder) {
    const row_list order = shuffled(size, random);
    const auto addresses = rows.data();
    const std::size_t own_bytes = resource.peak_bytes = resource.live_bytes;
    reorder(row_array(order));
    origins = [&] {
      row_list moved(size);
      std::transform(order.begin(), order.end(), moved.begin(),
                     [&](std::size_t i) { return origins[i]; });
      return moved;
    }();
    BOOST_TEST((holds(rows.column<0>(), origins) && holds(rows.column<1>(), wide_values()) &&
                holds(rows.column<2>(), origins) &&
                holds(rows.column<3>(), {origins.begin(), origins.end()})));
    BOOST_TEST((rows.data() == addresses && resource.live_bytes == own_bytes));
    return resource.peak_bytes - own_bytes;
  }
};

/// Its scattered rows go by way of records, but for the last column.
constexpr lanewise::detail::type_list<blob<4>, blob<4>, blob<8>, blob<4>, blob<4>, blob<1>>
    narrow_types;
constexpr std::size_t narrow_size = tuning::gather_by_records_from_bytes / 24;

guarded_table narrow_table(std::size_t size, std::mt19937_64& random) {
  return {{4, 4, 8, 4, 4, 1}, size, 8, random};
}

}  // namespace

BOOST_AUTO_TEST_CASE(moves_match_the_reference) {
  for_each_table([](const table_case& each, auto types) {
    row_list places = shuffled(each.size + 3, *each.random);
    places.resize(each.size);
    guarded_table table = each.make(each.size);
    guarded_table target = each.make(each.size + 3);
    target.as(types).scatter_from(table.as(types), row_array(places));
    BOOST_TEST(target.holds(table, counting<std::size_t>(each.size), places));

    const std::vector<int> keys = random_keys(each.size, each.size, *each.random);
    table.as(types).permute(ints(keys), low_memory);  // Rows may be named twice.
    BOOST_TEST(table.holds(table, {keys.begin(), keys.end()}));

    guarded_table sorted = each.make(each.size);
    sorted.as(types).sort_by(ints(keys));
    BOOST_TEST(sorted.holds(sorted, order_of(keys)));

    guarded_table unsorted = each.make(each.size);
    sorted.as(types).sort_from(unsorted.as(types), ints(keys));
    BOOST_TEST((sorted.holds(unsorted, order_of(keys)) && unsorted.holds(unsorted, {})));
  });
}

BOOST_AUTO_TEST_CASE(scattered_rows_go_by_records, *boost::unit_test::label("long")) {
  std::mt19937_64 random(2);
  guarded_table table = narrow_table(narrow_size, random);
  guarded_table target = narrow_table(narrow_size + 1000, random);
  row_list places = shuffled(narrow_size + 1000, random);
  places.resize(narrow_size);
  const row_array indices(places);
  counting_resource resource;
  lanewise::set_default_memory_resource(&resource);
  target.as(narrow_types).scatter_from(table.as(narrow_types), indices, random_order);
  lanewise::set_default_memory_resource(nullptr);
  BOOST_TEST(target.holds(table, counting<std::size_t>(narrow_size), places));
  BOOST_TEST(resource.peak_bytes == 24 * narrow_size + 4 * (narrow_size + 1000));

  const row_list order = shuffled(narrow_size, random);
  guarded_table permuted = narrow_table(narrow_size, random);
  permuted.as(narrow_types).permute(row_array(order), random_order);
  BOOST_TEST(permuted.holds(permuted, order));

  const std::vector<int> keys = random_keys(narrow_size, 1000, random);
  permuted.as(narrow_types).sort_from(table.as(narrow_types), ints(keys));
  BOOST_TEST(permuted.holds(table, order_of(keys)));
  table.as(narrow_types).sort_by(ints(keys));
  BOOST_TEST(table.holds(table, order_of(keys)));
}

BOOST_FIXTURE_TEST_CASE(a_large_container_borrows_what_it_says, large_table,
                        *boost::unit_test::label("long")) {
  constexpr std::size_t table_bytes = size * row_bytes;
  constexpr std::size_t widest_bytes = size * sizeof(wide);
  const auto plainly = [&](const row_array& order) { rows.permute(order); };
  BOOST_TEST(borrowed_by(plainly) == (takes_cpu_paths() ? widest_bytes : table_bytes));
  BOOST_TEST(borrowed_by([&](const row_array& order) {
               rows.permute(order, low_memory, unchecked);
             }) == widest_bytes);
  resource.fail_at = takes_cpu_paths() ? 0 : resource.allocations + 1;
  BOOST_TEST(borrowed_by(plainly) == widest_bytes);
  resource.fail_at = 0;
  rows.reserve(size + size / 2);
  BOOST_TEST(borrowed_by(plainly) <= table_bytes);
}

BOOST_AUTO_TEST_CASE(the_keys_or_the_order_may_be_among_the_rows) {
  lanewise::soa<int, char> rows(ints{2, 0, 1, 0}, device_array<char>{'a', 'b', 'c', 'd'});
  ints offsets;
  rows.sort_by(rows.first(), 3, offsets);
  BOOST_TEST((holds(rows.first(), {0, 0, 1, 2}) && holds(rows.second(), {'b', 'd', 'c', 'a'}) &&
              holds(offsets, {0, 2, 3, 4})));
  rows.permute(rows.first(), low_memory);
  BOOST_TEST((holds(rows.first(), {0, 0, 0, 1}) && holds(rows.second(), {'b', 'b', 'd', 'c'})));

  struct particle {
    int id;
    float depth;
  };
  device_array<particle> records{{0, 2}, {1, -1}, {2, 0}};
  records.sort_by(records.field(&particle::depth));
  BOOST_TEST((records.get(0).id == 1 && records.get(1).id == 2 && records.get(2).id == 0));
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
  numbered rows = numbered_rows(3);
  ints order{7};
  ints offsets{8};
  const auto names_no_bin = [&](const auto& keys, std::size_t bin_count, const char* words) {
    BOOST_TEST(throws<std::out_of_range>([&] { rows.sort_by(keys, bin_count, offsets); },
                                         {"sort_by", words}));
    BOOST_TEST(throws<std::out_of_range>(
        [&] { order.sort_from(ints(3), keys, bin_count, offsets); }, {"sort_from", words}));
    BOOST_TEST(throws<std::out_of_range>([&] { order.argsort_from(keys, bin_count, offsets); },
                                         {"argsort_from", words}));
  };
  names_no_bin(ints{1, 2, 5}, 2, "key 2 at position 1 does not lie within 2 bins");
  names_no_bin(ints{0, 0, 0}, 0, "key 0 at position 0");
  names_no_bin(device_array<std::int8_t>{0, 1, -1}, 1000, "key -1 at position 2");
  names_no_bin(device_array<std::uint64_t>{std::uint64_t{1} << 32, 0, 0}, 2,
               "key 4294967296 at position 0");

  const ints outside{0, 3, 1};
  const ints keys{1, 0, 1};
  BOOST_TEST(throws<std::out_of_range>([&] { rows.permute(outside); },
                                       {"permute", "index 3 at position 1"}));
  BOOST_TEST(throws<std::out_of_range>([&] { rows.scatter_from(numbered_rows(3), outside); },
                                       {"scatter_from", "index 3 at position 1"}));
  BOOST_TEST(throws<std::length_error>([&] { rows.sort_by(keys, SIZE_MAX, offsets); }));

  const auto refused = [](auto call, const char* words) {
    return throws<std::invalid_argument>(call, {words});
  };
  BOOST_TEST(refused([&] { rows.permute(ints{0}); }, "lengths 3 and 1"));
  BOOST_TEST(refused([&] { rows.sort_by(ints{0}); }, "lengths 3 and 1"));
  BOOST_TEST(refused([&] { rows.sort_from(numbered_rows(2), keys); }, "lengths 2 and 3"));
  BOOST_TEST(refused([&] { rows.sort_from(rows.subspan(1, 2), ints{1, 0}); }, "overlaps"));
  BOOST_TEST(refused([&] { order.sort_from(rows.first(), keys, 2, rows.first()); }, "overlaps"));
  BOOST_TEST(refused([&] { order.view().sort_from(keys, keys); }, "has 1 elements"));
  BOOST_TEST(refused([&] { rows.scatter_from(numbered_rows(2), keys); }, "lengths 2 and 3"));
  BOOST_TEST(refused([&] { rows.scatter_from(rows, keys); }, "overlaps"));
  BOOST_TEST(refused([&] { rows.sort_by(keys, 2, offsets.view()); },
                     "has 1 elements, but the result has 3"));
  BOOST_TEST(refused([&] { rows.sort_by(keys, 2, rows.first()); }, "overlaps"));
  BOOST_TEST(refused([&] { order.view().argsort_from(keys); }, "has 1 elements"));
  BOOST_TEST(refused([&] { order.argsort_from(order); }, "overlaps"));
  BOOST_TEST(refused([&] { order.argsort_from(keys, 2, order); }, "overlaps"));
  BOOST_TEST((has_rows(rows, {0, 1, 2}) && holds(order, {7}) && holds(offsets, {8})));
}

BOOST_AUTO_TEST_SUITE_END()
