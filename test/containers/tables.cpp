// Several columns as one container or view.
#include <cstdint>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(tables)

using lanewise::device_array;
using lanewise::soa;
using lanewise::soa_pair;
using lanewise::soa_span;
using support::holds;
using support::throws;
using ints = device_array<int>;

static_assert(std::is_convertible_v<soa_pair<int>&, soa_span<int, int>> &&
              std::is_convertible_v<soa_pair<int>&, soa_span<const int, int>> &&
              std::is_convertible_v<const soa_pair<int>&, soa_span<const int, const int>>);
static_assert(!std::is_constructible_v<soa_span<int, int>, const soa_pair<int>&> &&
              !std::is_constructible_v<soa_span<const int, const int>, soa_pair<int>>);

namespace {

template <std::size_t Bytes>
std::vector<support::blob<Bytes>> random_column(std::size_t size) {
  std::mt19937 random(Bytes);
  std::vector<support::blob<Bytes>> column(size);
  for (auto& element : column) {
    std::generate(element.begin(), element.end(), std::ref(random));
  }
  return column;
}

template <std::size_t... Is>
void check_reversed_columns(std::index_sequence<Is...> /*each column*/) {
  constexpr std::size_t size = 3001;
  soa<support::blob<Is % 4 * 3 + 1>...> table(
      device_array<support::blob<Is % 4 * 3 + 1>>(random_column<Is % 4 * 3 + 1>(size))...);
  const auto copy = table.reverse();
  table.reverse_in_place();
  const auto is_reversed = [&](const auto& which) {
    return (holds(which.template column<Is>(),
                  support::reversed(random_column<Is % 4 * 3 + 1>(size))) &&
            ...);
  };
  BOOST_TEST(is_reversed(copy));
  BOOST_TEST(is_reversed(table));
}

}  // namespace

BOOST_AUTO_TEST_CASE(columns_reverse_together) {
  soa_pair<int> pair(ints{3, 5, 7, 9}, ints{30, 50, 70, 90});
  const soa_pair<int> backwards = pair.reverse();
  BOOST_TEST(holds(backwards.first(), {9, 7, 5, 3}));
  BOOST_TEST(holds(backwards.second(), {90, 70, 50, 30}));
  pair.subspan(1, 3).reverse_in_place();
  BOOST_TEST((holds(pair.first(), {3, 9, 7, 5}) && holds(pair.second(), {30, 90, 70, 50})));
}

BOOST_AUTO_TEST_CASE(adopting_takes_the_memory_and_the_first_stream) {
  const support::stream stream;
  ints a({1, 2}, stream);
  device_array<double> b{3, 4};
  const double* const address = b.data();
  const soa pair(std::move(a), std::move(b));
  BOOST_TEST(std::get<1>(pair.data()) == address);
  BOOST_TEST(pair.second().stream().get() == stream.get());
  BOOST_TEST(holds(pair.second(), {3, 4}));
}

BOOST_AUTO_TEST_CASE(unequal_columns_are_refused_and_kept) {
  ints a(7, 1);
  ints b(6, 2);
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { return soa_pair<int>(std::move(a), std::move(b)); }, {"7", "6"}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { return soa_span(a.view(), b.view()); }, {"7", "6"}));
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the mistake under test.
  BOOST_TEST(throws<std::invalid_argument>([&] { return soa(std::move(a), std::move(a)); }));
  BOOST_TEST((a.reduce() == 7 && b.reduce() == 12));
}

BOOST_AUTO_TEST_CASE(mixed_columns) {
  soa<std::uint8_t, double, int> table(2);
  table.fill(200, 0.5, -3);
  table.resize(3);
  BOOST_TEST(holds(table.column<1>(), {0.5, 0.5, 0}));
  BOOST_TEST((table.reduce() == std::tuple<std::uint64_t, double, std::int64_t>(400, 1, -6)));

  table.columns<2, 0>().reverse_in_place();
  BOOST_TEST(holds(table.column<0>(), {0, 200, 200}));
  BOOST_TEST(holds(table.column<1>(), {0.5, 0.5, 0}));
  BOOST_TEST(holds(table.column<2>(), {0, -3, -3}));

  table.clear();
  BOOST_TEST((table.reduce() == std::tuple<std::uint64_t, double, std::int64_t>()));
}

BOOST_AUTO_TEST_CASE(mixed_columns_for_each_capacity_of_a_launch_and_more) {
  check_reversed_columns(std::make_index_sequence<4>{});
  check_reversed_columns(std::make_index_sequence<5>{});
  check_reversed_columns(std::make_index_sequence<8>{});
  check_reversed_columns(std::make_index_sequence<9>{});
  check_reversed_columns(std::make_index_sequence<19>{});
}

BOOST_AUTO_TEST_CASE(some_columns_in_place_and_some_not) {
  ints a{1, 2, 3};
  ints b(3);
  const ints c{4, 5, 6};
  soa_span<int, int>(a, b).reverse_from(soa_span<const int, const int>(a, c));
  BOOST_TEST((holds(a, {3, 2, 1}) && holds(b, {6, 5, 4})));
}

BOOST_AUTO_TEST_CASE(a_view_of_columns_that_a_program_owns) {
  ints a{1, 2};
  ints b{3, 4};
  const soa_span<int, int> view(a, b);
  view.reverse_in_place();
  soa_pair<int> copy;
  copy.copy_from(view);
  BOOST_TEST((holds(a, {2, 1}) && holds(copy.second(), {4, 3})));

  const auto refused = [](auto action) {
    return throws<std::invalid_argument>(action, {"overlap"});
  };
  BOOST_TEST(refused([&] { view.columns<0, 0>().reverse_in_place(); }));
  BOOST_TEST(refused([&] { view.copy_from(view.columns<1, 0>()); }));
  BOOST_TEST((holds(a, {2, 1}) && holds(b, {4, 3})));
}

BOOST_AUTO_TEST_CASE(to_an_array_and_back) {
  const soa_pair<int> pair(ints{1, 2}, ints{3, 4});
  device_array<std::array<int, 2>> records;
  records.interleave_from(pair);
  BOOST_TEST(holds(records, {{1, 3}, {2, 4}}));

  soa_pair<int> back;
  back.deinterleave_from(records);
  BOOST_TEST((holds(back.first(), {1, 2}) && holds(back.second(), {3, 4})));
  back.subspan(1, 1).deinterleave_from(ints{8, 9});
  BOOST_TEST((holds(back.first(), {1, 8}) && holds(back.second(), {3, 9})));
  ints{5, 6}.deinterleave_into(back);
  BOOST_TEST((holds(back.first(), {5}) && holds(back.second(), {6})));
}

BOOST_AUTO_TEST_CASE(rows_of_several_tables_in_turn) {
  using table = soa_pair<int, double>;
  const table p(ints{1, 2}, device_array<double>{10, 20});
  const table q(ints{3, 4}, device_array<double>{30, 40});
  table merged;
  merged.interleave_from(p, q);
  BOOST_TEST((holds(merged.first(), {1, 3, 2, 4}) && holds(merged.second(), {10, 30, 20, 40})));
  merged.interleave_from(q, p.view(), q);
  BOOST_TEST(holds(merged.second(), {30, 10, 30, 40, 20, 40}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { merged.interleave_from(p, table(3)); }, {"2", "3"}));
  BOOST_TEST(merged.size() == 6U);
}

BOOST_AUTO_TEST_CASE(more_columns_than_one_launch_takes) {
  using wide = lanewise::soa<float, char, double, short, float, float, float, float, float, float,
                             float, float, float, float, float, float, float, std::uint64_t>;
  const lanewise::device_array<float> numbers(support::mixed_floats(100003));
  wide rows(numbers.size());
  rows.fill(0, -1, 0.5, 300, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 17);
  rows.column<0>().copy_from(numbers);
  rows.column<16>().copy_from(numbers.reversed());
  const auto sums = rows.clone().reverse().reduce();
  BOOST_TEST(support::same_bits(std::get<0>(sums), numbers.reverse().reduce()));
  BOOST_TEST(support::same_bits(std::get<16>(sums), numbers.reduce()));
  BOOST_TEST((std::get<1>(sums) == char(-1) * 100003 && std::get<2>(sums) == 50001.5));
  BOOST_TEST((std::get<3>(sums) == 30000900 && std::get<15>(sums) == 1500045 &&
              std::get<17>(sums) == 1700051U));
}

BOOST_AUTO_TEST_CASE(columns_have_names_of_any_kind) {
  enum class field : char { id, mass };
  enum plain : char { id, mass };
  constexpr std::integral_constant<int, 1> second;
  lanewise::soa<int, float> table({1, 2}, {3, 4});
  const auto& fixed = table;
  table.column<field::id>().fill(7);
  table.columns<field::mass, id>().reverse_in_place();
  BOOST_TEST(support::holds(fixed.column<field::id>(), {7, 7}));
  BOOST_TEST(support::holds(fixed.columns<field::mass>().column<id>(), {4, 3}));
  BOOST_TEST(table.reversed().column<field::mass>().reversed().data() ==
             table.column<mass>().data());
  BOOST_TEST((table.column<second>().data() == table.columns<second, 0>().first().data()));
}

BOOST_AUTO_TEST_SUITE_END()
