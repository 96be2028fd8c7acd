// `remove_if`, `select_from` and `indices_from`, by flags.
#include <cstdint>
#include <stdexcept>

#include "row_sets/tuning.hpp"
#include "support/guarded_table.hpp"

BOOST_AUTO_TEST_SUITE(selections)

using namespace support;
using lanewise::any_order;
using lanewise::device_array;
using ints = device_array<int>;

namespace {

struct choice {
  std::vector<std::uint8_t> flags;
  row_list chosen;
  row_list kept;

  /// Runs of `run` rows, each chosen with a chance of `share`.
  choice(std::size_t size, double share, std::size_t run, std::mt19937_64& random) : flags(size) {
    bool is_chosen = false;
    for (std::size_t i = 0; i < size; ++i) {
      is_chosen = i % run == 0 ? std::bernoulli_distribution(share)(random) : is_chosen;
      flags[i] = is_chosen ? 1U << random() % 8 : 0;
      (is_chosen ? chosen : kept).push_back(i);
    }
  }

  /// The rows that `any_order` leaves.
  [[nodiscard]] row_list filled() const {
    row_list rows = counting<std::size_t>(kept.size());
    auto filler = std::lower_bound(kept.begin(), kept.end(), kept.size());
    for (auto hole = chosen.begin(); filler != kept.end(); ++hole, ++filler) {
      rows[*hole] = *filler;
    }
    return rows;
  }
};

using flag_span = lanewise::device_span<const std::uint8_t>;

void for_each_choice(const table_case& each,
                     const std::function<void(const choice&, flag_span)>& check) {
  for (const auto& [share, run] : {std::pair{0.0, 1}, {0.02, 1}, {0.5, 1}, {0.5, 3000}, {1.0, 1}}) {
    const choice rows(each.size, share, run, *each.random);
    guarded flags(bytes_of(rows.flags), (*each.random)() % 2 * each.offset);
    BOOST_TEST_CONTEXT("share " << share << " in runs of " << run) {
      check(rows, flags.as<const std::uint8_t>());
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(match_the_reference) {
  for_each_table([](const table_case& each, auto types) {
    for_each_choice(each, [&](const choice& rows, flag_span flags) {
      guarded_table table = each.make(each.size);
      guarded_table target = each.make(rows.chosen.size() + 1);
      bool is_right = target.as(types).select_from(table.as(types), flags) == rows.chosen.size() &&
                      target.holds(table, rows.chosen) && table.holds(table, {});
      is_right = is_right && table.as(types).remove_if(flags) == rows.kept.size() &&
                 table.holds(table, rows.kept);
      guarded_table other = each.make(each.size);
      is_right = is_right && other.as(types).remove_if(flags, any_order) == rows.kept.size() &&
                 other.holds(other, rows.filled());
      BOOST_TEST(is_right);
    });
  });
}

BOOST_AUTO_TEST_CASE(indices_match_the_reference) {
  for_each_case({1}, [](const table_case& each) {
    for_each_choice(each, [](const choice& rows, flag_span flags) {
      device_array<std::size_t> wide;
      BOOST_TEST((wide.indices_from(flags) == rows.chosen.size() && holds(wide, rows.chosen)));
      const std::vector<int> expected(rows.chosen.begin(), rows.chosen.end());
      guarded narrow(byte_string(sizeof(int) * expected.size()), 4);
      BOOST_TEST((narrow.as<int>().indices_from(flags) == expected.size() &&
                  narrow.holds(bytes_of(expected))));
    });
  });
}

// On both sides of each threshold between filling the holes and keeping the order.
BOOST_AUTO_TEST_CASE(any_order_depends_on_the_selection_alone, *boost::unit_test::label("long")) {
  namespace tuning = lanewise::detail::tuning;
  constexpr std::size_t many = tuning::ordered_removal_from_rows;
  constexpr std::size_t few = many / tuning::ordered_removal_share;
  for (const auto& [size, count] : {std::pair(many, few + 1), {many, few}, {many - 1, 2 * few}}) {
    device_array<bool> flags(size, false);
    flags.subspan(0, count).fill(true);
    ints alone(counting<int>(size));
    numbered table = numbered_rows(size);
    alone.remove_if(flags, any_order);
    table.remove_if(flags, any_order);

    std::vector<int> left = alone.to_host();
    BOOST_TEST(has_rows(table, left));
    BOOST_TEST(std::is_sorted(left.begin(), left.end()) == (size == many && count > few));
    std::sort(left.begin(), left.end());
    BOOST_TEST((left == counting<int>(size - count, static_cast<int>(count))));
  }
}

BOOST_AUTO_TEST_CASE(a_container_takes_the_size_and_keeps_its_capacity) {
  numbered rows = numbered_rows(6);
  const device_array<bool> flags{true, false, true, false, false, false};
  numbered chosen;
  BOOST_TEST((chosen.select_from(rows, flags) == 2U && has_rows(chosen, {0, 2}) &&
              chosen.capacity() == 2U));
  numbered filled = rows.clone();
  BOOST_TEST((filled.remove_if(flags, any_order) == 4U && has_rows(filled, {4, 1, 5, 3})));
  BOOST_TEST(
      (rows.remove_if(flags) == 4U && has_rows(rows, {1, 3, 4, 5}) && rows.capacity() == 6U));
  BOOST_TEST((rows.select_from(numbered(), ints()) == 0U && rows.empty()));
}

BOOST_AUTO_TEST_CASE(flags_of_any_integer_in_any_form) {
  struct record {
    char flag;
    short other;
  };
  const auto chosen_by = [](const auto& flags) {
    ints indices;
    indices.indices_from(flags);
    return indices.to_host();
  };
  const std::vector<int> expected{1, 2};
  BOOST_TEST(chosen_by(device_array<short>{0, 256, -1, 0}) == expected);
  BOOST_TEST(chosen_by(device_array<unsigned>{0, 1U << 31, 1, 0}) == expected);
  BOOST_TEST(chosen_by(device_array<std::int64_t>{0, INT64_MIN, 1, 0}) == expected);
  using lanewise::detail::uint128;
  BOOST_TEST(chosen_by(device_array<uint128>{0, uint128{1} << 100, 1, 0}) == expected);
  const device_array<char> backwards{1, 1, 0};
  BOOST_TEST(chosen_by(backwards.reversed()) == expected);
  const device_array<record> records{{0, 1}, {1, 0}, {2, 0}};
  BOOST_TEST(chosen_by(records.field(&record::flag)) == expected);
}

BOOST_AUTO_TEST_CASE(the_flags_may_be_a_column) {
  std::mt19937_64 random(3);
  const choice rows(50000, 0.3, 1, random);
  const auto make = [&] {
    return lanewise::soa<std::uint8_t, std::size_t>(
        device_array<std::uint8_t>(rows.flags),
        device_array<std::size_t>(counting<std::size_t>(50000)));
  };
  auto table = make();
  table.remove_if(table.first());
  BOOST_TEST((holds(table.second(), rows.kept) && table.first().max() == 0));
  table = make();
  table.remove_if(table.first(), any_order);
  BOOST_TEST((holds(table.second(), rows.filled()) && table.first().max() == 0));
  table = make();
  table.select_from(table, table.first());
  BOOST_TEST((holds(table.second(), rows.chosen) && table.first().min() > 0));
  ints own{0, 5, 0, 7};
  BOOST_TEST((own.indices_from(own) == 2U && holds(own, {1, 3})));
}

BOOST_AUTO_TEST_CASE(bad_sizes_change_nothing) {
  numbered rows = numbered_rows(3);
  numbered target = numbered_rows(1);
  const ints flags{0, 1, 1};
  const auto refused = [](auto call, const char* operation, const char* words) {
    return throws<std::invalid_argument>(call, {operation, words});
  };
  BOOST_TEST(refused([&] { rows.remove_if(ints{1, 1}); }, "remove_if", "lengths 3 and 2"));
  BOOST_TEST(refused([&] { target.select_from(rows, ints()); }, "select_from", "lengths 3 and 0"));
  BOOST_TEST(refused([&] { target.view().select_from(rows, flags); }, "select_from",
                     "room for 1 elements, but 2"));
  BOOST_TEST(refused([&] { target.first().indices_from(flags); }, "indices_from",
                     "room for 1 elements, but 2"));
  BOOST_TEST(refused([&] { rows.select_from(rows.subspan(1, 2), ints{1, 1}); }, "select_from",
                     "overlaps"));
  BOOST_TEST((has_rows(rows, {0, 1, 2}) && has_rows(target, {0})));
}

BOOST_AUTO_TEST_CASE(removal_borrows_under_a_byte_a_row_and_can_run_out,
                     *boost::unit_test::label("long")) {
  constexpr std::size_t size = 2'000'000;
  counting_resource resource;
  lanewise::soa<std::uint8_t, int> rows(size, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  rows.first().set(7, 1);
  rows.second().set(size - 1, 9);
  resource.fail_at = resource.allocations + 1;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { rows.remove_if(rows.first()); }));
  BOOST_TEST((rows.size() == size && rows.first().get(7) == 1));
  BOOST_TEST((rows.remove_if(rows.first()) == size - 1 && rows.second().get(size - 2) == 9));
  BOOST_TEST((resource.peak_bytes - own_bytes < size / 5 && resource.live_bytes == own_bytes));
}

BOOST_AUTO_TEST_SUITE_END()
