// `offsets_from`.
#include <cstdint>
#include <stdexcept>

#include "support/checks.hpp"
#include "support/guarded.hpp"
#include "support/thread_counts.hpp"
#include "tools/tuning.hpp"

BOOST_AUTO_TEST_SUITE(offsets)

using lanewise::device_array;
using support::holds;
using support::throws;

namespace {

template <class Offset, class Count>
void check_totals(std::size_t size, std::size_t most, std::mt19937_64& random) {
  std::vector<Count> counts(size);
  std::vector<Offset> totals{0};
  for (Count& count : counts) {
    count = static_cast<Count>(random() % (most + 1));
    totals.push_back(static_cast<Offset>(totals.back() + count));
  }
  support::guarded source(support::bytes_of(counts), sizeof(Count));
  support::guarded target(support::random_bytes(totals.size() * sizeof(Offset), random),
                          3 * sizeof(Offset));
  target.as<Offset>().offsets_from(source.as<const Count>());
  BOOST_TEST(target.holds(support::bytes_of(totals)), size);

  device_array<Offset> owner;
  owner.offsets_from(source.as<const Count>(), lanewise::unchecked);
  BOOST_TEST(holds(owner, totals), size);
}

}  // namespace

BOOST_AUTO_TEST_CASE(are_the_running_totals) {
  std::mt19937_64 random(1);
  namespace tuning = lanewise::detail::tuning;
  constexpr int tile = tuning::scan_lanes * tuning::scanned_per_lane;
  for (const std::size_t size : {0, 1, 255, tile - 1, tile, tile + 1, 2 * tile, 50001}) {
    check_totals<int, int>(size, 1000, random);
    check_totals<std::uint16_t, std::int8_t>(size, 1, random);
    check_totals<std::int64_t, std::uint16_t>(size, UINT16_MAX, random);
    check_totals<std::uint64_t, std::uint64_t>(size, std::size_t{1} << 47, random);
  }
  // A block takes several tiles.
  check_totals<unsigned, std::uint8_t>(tuning::scan_blocks * tile + 3, 255, random);
}

BOOST_AUTO_TEST_CASE(on_any_number_of_threads) {
  std::mt19937_64 random(2);
  device_array<int> counts(50001, 1);
  counts.set(50000, -1);
  support::with_each_thread_count([&] {
    check_totals<int, int>(50001, 1000, random);
    BOOST_TEST(throws<std::invalid_argument>([&] { device_array<int>().offsets_from(counts); },
                                             {"count -1 at position 50000"}));
  });
}

BOOST_AUTO_TEST_CASE(of_flags_and_of_a_field) {
  struct cell {
    double volume;
    short count;
  };
  device_array<int> starts;
  starts.offsets_from(device_array<bool>{true, false, true});
  BOOST_TEST(holds(starts, {0, 1, 1, 2}));
  const device_array<cell> cells{{1, 5}, {1, 300}};
  starts.offsets_from(cells.field(&cell::count));
  BOOST_TEST(holds(starts, {0, 5, 305}));
}

BOOST_AUTO_TEST_CASE(bad_counts_change_nothing) {
  device_array<int> starts{7, 7, 7};
  device_array<std::int8_t> counts(9000, 1);
  counts.set(8000, -1);
  counts.set(4000, -3);
  BOOST_TEST(throws<std::invalid_argument>([&] { starts.offsets_from(counts); },
                                           {"count -3 at position 4000"}));
  BOOST_TEST(
      throws<std::length_error>([&] { starts.offsets_from(device_array<int>{INT32_MAX, 1}); },
                                {"2147483648", "signed integers of 32 bits"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { starts.view().offsets_from(counts.subspan(0, 3)); }, {"3", "4"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { starts.offsets_from(starts.subspan(0, 2)); },
                                           {"overlap"}));
  BOOST_TEST(holds(starts, {7, 7, 7}));

  starts.offsets_from(device_array<int>{INT32_MAX - 1, 1});
  BOOST_TEST(starts.get(2) == INT32_MAX);
  device_array<std::uint64_t> wide;
  wide.offsets_from(device_array<std::uint64_t>{UINT64_MAX, 0});
  BOOST_TEST(throws<std::length_error>(
      [&] { wide.offsets_from(device_array<std::uint64_t>{UINT64_MAX, 2}); }, {"over"}));
  BOOST_TEST(holds(wide, {0, UINT64_MAX, UINT64_MAX}));
}

BOOST_AUTO_TEST_SUITE_END()
