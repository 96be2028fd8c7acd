// Sizes at which 32-bit arithmetic would wrap. They need 9 GiB on the device and 4 GiB on the host.
#include <cmath>
#include <cstdint>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(large)

using lanewise::device_array;

namespace {

constexpr std::size_t two_to_the(int power) { return std::size_t{1} << power; }

/// `i % 251` at each index `i`.
device_array<std::uint8_t> residues(std::size_t size) {
  device_array<support::blob<251>> periods(size / 251 + 1, [] {
    support::blob<251> period{};
    std::iota(period.begin(), period.end(), 0);
    return period;
  }());
  device_array<std::uint8_t> bytes;
  bytes.copy_from(lanewise::device_span(reinterpret_cast<std::uint8_t*>(periods.data()), size));
  return bytes;
}

bool holds_residues_backwards(const device_array<std::uint8_t>& bytes) {
  const std::vector<std::uint8_t> host = bytes.to_host();
  int next = 0;
  return std::all_of(host.rbegin(), host.rend(), [&](int value) {
    return value == std::exchange(next, next == 250 ? 0 : next + 1);
  });
}

}  // namespace

BOOST_AUTO_TEST_CASE(reverse_past_32_bits) {
  device_array<std::uint8_t> bytes = residues(two_to_the(32) + 3);
  BOOST_TEST(holds_residues_backwards(bytes.reverse()));
  bytes.reverse_in_place();
  BOOST_TEST(holds_residues_backwards(bytes));
}

BOOST_AUTO_TEST_CASE(byte_offsets_past_4_gib) {
  constexpr std::size_t size = two_to_the(30) + 5;
  device_array<std::uint32_t> numbers(support::counting<std::uint32_t>(size));
  numbers.reverse_in_place();
  BOOST_TEST(numbers.get(0) == two_to_the(30) + 4);
  BOOST_TEST(numbers.get(size - 1) == 0U);
  BOOST_TEST(numbers.reduce() == size * (size - 1) / 2);
}

BOOST_AUTO_TEST_CASE(interleave_past_32_bits) {
  constexpr std::size_t size = two_to_the(32) + 1000;
  device_array<std::uint8_t> bytes = residues(size);
  lanewise::soa_pair<std::uint8_t> columns;
  columns.deinterleave_from(bytes);
  BOOST_TEST(columns.second().get(size / 2 - 1) == (size - 1) % 251);
  bytes.fill(0);
  bytes.interleave_from(columns);
  bytes.reverse_in_place();
  BOOST_TEST(holds_residues_backwards(bytes));
}

BOOST_AUTO_TEST_CASE(sums_just_under_a_limit) {
  const device_array<std::uint8_t> ones(two_to_the(32) + 1, 1);
  for (const std::size_t size :
       {two_to_the(31) - 4096, two_to_the(31) - 1, two_to_the(31), two_to_the(32) + 1}) {
    BOOST_TEST(ones.subspan(0, size).reduce() == size);
  }
}

BOOST_AUTO_TEST_CASE(a_grid_that_overflows_says_so) {
  const lanewise::device_array<float> values(1 << 20, 1.875F);
  const lanewise::device_array<int> indices(values.size(), 1);
  lanewise::fixed_point_array<float> grid(2, 1.9F);
  lanewise::device_array<float> sums;
  for (int round = 0; round < 1100; ++round) {
    grid.add_from(values, indices, lanewise::unchecked);
    if (round == 511) {
      grid.copy_to(sums);
      BOOST_TEST(sums.get(1) == 1.875F * 0x1p29F);
    }
  }
  grid.copy_to(sums);
  BOOST_TEST((sums.get(0) == 0 && std::isnan(sums.get(1))));
}

BOOST_AUTO_TEST_SUITE_END()
