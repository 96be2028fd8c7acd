// `gather_from`, `pack_from` and `unpack_from`: sizes, checks and scratch memory.
#include <cstdint>
#include <stdexcept>

#include "movement/tuning.hpp"
#include "records/gather_plan.hpp"
#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(indexed)

using lanewise::device_array;
using support::counting;
using support::holds;
using support::throws;
using ints = device_array<int>;
using table = lanewise::soa<int, double>;

namespace {

struct record {
  int id;
  double mass;
};

table make_table(std::size_t size) {
  return {ints(counting<int>(size)), device_array<double>(counting(size, 0.5))};
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_gather_takes_the_indices_size) {
  const ints source{10, 11, 12};
  ints target;
  target.gather_from(source, device_array<std::size_t>{2, 2, 0, 1, 2});
  BOOST_TEST(holds(target, {12, 12, 10, 11, 12}));
  target.gather_from(source, device_array<unsigned>{1}, lanewise::random_order,
                     lanewise::unchecked);
  BOOST_TEST(holds(target, {11}));
  target.gather_from(ints(), ints());
  BOOST_TEST(target.empty());
}

BOOST_AUTO_TEST_CASE(a_halo_goes_out_and_comes_back) {
  table rows = make_table(5);
  device_array<record> halo;
  halo.pack_from(rows, ints{4, 1});
  BOOST_TEST((halo.size() == 2U && halo.get(0).id == 4 && halo.get(1).mass == 1.5));
  rows.unpack_from(halo, ints{0, 2});
  BOOST_TEST(
      (holds(rows.first(), {4, 1, 1, 3, 4}) && holds(rows.second(), {4.5, 1.5, 1.5, 3.5, 4.5})));

  lanewise::soa_pair<int> pair(ints{1, 2}, ints{3, 4});
  ints flat;
  flat.pack_from(pair, ints{1, 1, 0}, lanewise::unchecked);
  BOOST_TEST(holds(flat, {2, 4, 2, 4, 1, 3}));
  pair.unpack_from(flat.subspan(0, 2), ints{0}, lanewise::unchecked);
  BOOST_TEST((holds(pair.first(), {2, 2}) && holds(pair.second(), {4, 4})));
}

BOOST_AUTO_TEST_CASE(a_bad_index_changes_nothing) {
  table rows = make_table(3);
  table gathered = make_table(1);
  device_array<record> records{{7, 7}, {8, 8}};
  const auto refused = [&](const auto& indices, const char* words) {
    BOOST_TEST(throws<std::out_of_range>([&] { gathered.gather_from(rows, indices); },
                                         {"gather_from", words}));
    BOOST_TEST(
        throws<std::out_of_range>([&] { records.pack_from(rows, indices); }, {"pack_from", words}));
    BOOST_TEST(throws<std::out_of_range>([&] { rows.unpack_from(records, indices); },
                                         {"unpack_from", words}));
  };
  refused(ints{0, 3}, "index 3 at position 1");
  refused(ints{-1, 9}, "index -1 at position 0");
  refused(device_array<unsigned>{0, 4000000000}, "index 4000000000 at position 1");
  refused(device_array<std::int64_t>{2, std::int64_t{1} << 32}, "index 4294967296 at position 1");
  BOOST_TEST(throws<std::out_of_range>([&] { gathered.gather_from(table(), ints{0}); }));

  ints many(100001, 2);
  many.set(100000, 5);
  many.set(70001, 4);
  BOOST_TEST(throws<std::out_of_range>([&] { gathered.gather_from(rows, many.subspan(1, 100000)); },
                                       {"index 4 at position 70000"}));
  BOOST_TEST((holds(rows.first(), {0, 1, 2}) && holds(gathered.first(), {0})));
  BOOST_TEST((records.size() == 2U && records.get(0).id == 7));
}

BOOST_AUTO_TEST_CASE(bad_sizes_and_overlaps) {
  table rows = make_table(3);
  ints numbers{0, 1, 2};
  const auto refused = [](auto call, const char* words) {
    return throws<std::invalid_argument>(call, {words});
  };
  BOOST_TEST(
      refused([&] { rows.unpack_from(device_array<record>(2), numbers); }, "2 records, but 3"));
  BOOST_TEST(refused([&] { rows.view().gather_from(make_table(3), ints{0}); }, "has 3"));
  BOOST_TEST(refused([&] { rows.gather_from(rows, numbers); }, "overlaps"));
  BOOST_TEST(refused([&] { numbers.gather_from(rows.first(), numbers); }, "overlaps"));
  BOOST_TEST(refused([&] { rows.unpack_from(device_array<record>(3), rows.first()); }, "overlaps"));
}

BOOST_AUTO_TEST_CASE(a_table_that_fits_the_cache_borrows_only_where_that_pays) {
  namespace tuning = lanewise::detail::tuning;
  const auto borrows = [](auto source) {
    support::counting_resource resource;
    decltype(source) target(source.size(), {}, &resource);
    const std::size_t before = resource.allocations;
    target.gather_from(source, ints(source.size()), lanewise::random_order);
    return resource.allocations > before;
  };
  using narrow = lanewise::soa<int, int, int, int>;
  constexpr std::size_t enough = tuning::gather_by_records_from_bytes / (4 * sizeof(int));
  BOOST_TEST(borrows(narrow(enough)));
  BOOST_TEST(!borrows(narrow(enough - 1)));
  BOOST_TEST(!borrows(lanewise::soa<double, double>(enough)));
}

BOOST_AUTO_TEST_CASE(wide_rows_pay_only_beyond_the_cache) {
  namespace detail = lanewise::detail;
  const auto pays = [](std::size_t size, std::size_t index_count) {
    const std::vector<detail::range> columns(2, {nullptr, size, sizeof(double), {}});
    return detail::gather_plan::if_it_pays(columns, columns, index_count).has_value();
  };
  constexpr std::size_t cached = detail::tuning::gather_cached_bytes / (2 * sizeof(double));
  BOOST_TEST(!pays(cached, cached));
  BOOST_TEST(pays(cached + 1, cached + 1));
  BOOST_TEST(!pays(cached + 1, cached / 2));
}

BOOST_AUTO_TEST_CASE(only_random_order_borrows_and_it_can_do_without) {
  using mixed = lanewise::soa<char, int, float>;
  constexpr std::size_t size = lanewise::detail::tuning::gather_by_records_from_bytes / 8;
  const mixed source(device_array<char>(size, 'x'), ints(counting<int>(size)),
                     device_array<float>(counting<float>(size)));
  const ints backwards(support::reversed(counting<int>(size)));
  support::counting_resource resource;
  mixed target(size, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;

  target.gather_from(source, backwards);
  BOOST_TEST(resource.allocations == 3U);
  for (const std::size_t refused : {0, 5}) {
    resource.fail_at = refused;
    target.fill(0, 0, 0);
    target.gather_from(source, backwards, lanewise::random_order);
    BOOST_TEST(
        (holds(target.column<1>(), backwards.to_host()) && target.column<2>().get(1) == size - 2));
    BOOST_TEST(target.column<0>().get(999) == 'x');
  }
  BOOST_TEST(resource.allocations == 5U);
  BOOST_TEST((resource.peak_bytes > own_bytes && resource.peak_bytes <= 2 * own_bytes));
  BOOST_TEST(resource.live_bytes == own_bytes);
}

BOOST_AUTO_TEST_CASE(enough_rows_for_both_orders_of_work) {
  namespace tuning = lanewise::detail::tuning;
  constexpr std::size_t size = tuning::gather_many_rows + 5;
  const table source = make_table(size);
  table target;
  for (const std::size_t stride : {3, 250007}) {
    std::vector<int> rows(size);
    std::vector<double> masses(size);
    for (std::size_t i = 0; i < size; ++i) {
      rows[i] = static_cast<int>(i * stride % size);
      masses[i] = rows[i] + 0.5;
    }
    target.gather_from(source, ints(rows));
    BOOST_TEST((holds(target.first(), rows) && holds(target.second(), masses)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
