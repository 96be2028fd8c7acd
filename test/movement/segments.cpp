// `reverse_rows_in_place` and `reverse_segments_in_place`.
#include <cstdint>
#include <stdexcept>

#include "movement/tuning.hpp"
#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(segments)

using lanewise::device_array;
using support::counting;
using support::guarded;
using support::holds;
using support::throws;
using ints = device_array<int>;

namespace {

using offset_list = std::vector<std::size_t>;

struct operations {
  std::size_t element_bytes;
  void (*rows)(guarded& target, std::size_t width);
  void (*segments)(guarded& target, guarded& offsets, bool are_wide);
};

template <std::size_t Bytes>
operations operations_for() {
  using element = support::blob<Bytes>;
  return {
      Bytes,
      [](guarded& target, std::size_t width) { target.as<element>().reverse_rows_in_place(width); },
      [](guarded& target, guarded& offsets, bool are_wide) {
        are_wide ? target.as<element>().reverse_segments_in_place(offsets.as<std::int64_t>())
                 : target.as<element>().reverse_segments_in_place(offsets.as<std::uint32_t>());
      }};
}

template <std::size_t... Sizes>
std::vector<operations> operations_for_each() {
  return {operations_for<Sizes>()...};
}

const auto every_size =
    operations_for_each<1, 2, 3, 4, 8, 12, 16, 24, 200, 513, 1024, 1025, 7000, 40001>();

namespace tuning = lanewise::detail::tuning;
constexpr std::size_t short_bytes = tuning::short_segment_bytes;

/// A multiple of the least tile, and itself the tile of a column of `padded_size`.
constexpr std::size_t tile_bytes = 2 * short_bytes;
static_assert(tile_bytes % tuning::segment_least_tile_bytes == 0);

std::size_t padded_size(const operations& on) {
  return tile_bytes * tuning::segment_least_tiles / on.element_bytes;
}

/// Checks that `reverse(target)` reverses each segment, and nothing else.
template <class Reverse>
void check(const operations& on, std::size_t size, const offset_list& offsets,
           std::mt19937_64& random, Reverse reverse) {
  if (!support::takes_next_case()) {
    return;
  }
  auto order = counting<std::size_t>(size);
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    std::reverse(order.data() + offsets[i - 1], order.data() + offsets[i]);
  }
  const support::byte_string input = support::random_bytes(size * on.element_bytes, random);
  const std::size_t alignment = std::size_t{1} << random() % 5;
  const std::size_t offset = random() % 128 / alignment * alignment;
  guarded target(input, offset);
  reverse(target);
  BOOST_TEST_REQUIRE(target.holds(support::gathered(input, on.element_bytes, order)),
                     size << " elements of " << on.element_bytes << " bytes at " << offset << ", "
                          << offsets.size() << " offsets");
}

void check_rows(const operations& on, std::size_t width, std::size_t rows,
                std::mt19937_64& random) {
  offset_list offsets;
  for (std::size_t row = 0; row <= rows; ++row) {
    offsets.push_back(row * width);
  }
  check(on, rows * width, offsets, random, [&](guarded& target) { on.rows(target, width); });
}

void check_segments(const operations& on, std::size_t size, const offset_list& offsets,
                    std::mt19937_64& random) {
  const bool are_wide = random() % 2 == 0;
  guarded on_device(
      are_wide ? support::bytes_of(offsets)
               : support::bytes_of(std::vector<std::uint32_t>(offsets.begin(), offsets.end())),
      random() % 4 * 8);
  check(on, size, offsets, random,
        [&](guarded& target) { on.segments(target, on_device, are_wide); });
}

}  // namespace

BOOST_AUTO_TEST_CASE(rows_of_every_kind_of_width) {
  std::mt19937_64 random(5);
  for (const operations& on : every_size) {
    const std::size_t tile = tile_bytes / on.element_bytes + 2;
    const std::size_t brief = short_bytes / on.element_bytes;
    for (const std::size_t width :
         offset_list{1, 2, 3, 7, 8, 9, 15, 16, 17, 33, brief + 1, std::max<std::size_t>(brief, 4),
                     tile - 1, tile, 2 * tile + 1, random() % (3 * tile) + 1}) {
      check_rows(on, width, 3 * tile / width + 2, random);
    }
    check_rows(on, 5, 0, random);
    check_rows(on, 1, 1, random);
  }
}

BOOST_AUTO_TEST_CASE(rows_in_the_largest_tiles) {
  std::mt19937_64 random(10);
  for (const operations& on : {every_size[0], every_size[1], every_size[2], every_size[3]}) {
    const std::size_t size =
        tuning::move_tiles.bytes * tuning::segment_least_tiles / on.element_bytes;
    const std::size_t least_long = tuning::long_row_bytes / on.element_bytes + 1;
    for (const std::size_t width :
         {short_bytes / on.element_bytes - 1, least_long, 3 * least_long}) {
      check_rows(on, width, size / width + 1, random);
    }
  }
}

BOOST_AUTO_TEST_CASE(any_mix_of_segments) {
  std::mt19937_64 random(6);
  for (const operations& on : every_size) {
    const std::size_t tile = tile_bytes / on.element_bytes + 2;
    const std::size_t limits[] = {1, 3, 70, 2 * short_bytes / on.element_bytes + 2, 3 * tile};
    for (int round = 0; round < 16; ++round) {
      offset_list offsets{random() % 2 * (random() % (2 * tile))};
      while (offsets.back() < 5 * tile) {  // Runs of one kind of length, then of another.
        const std::size_t limit = limits[random() % (round % 4 + 2)];
        for (std::size_t run = random() % 40; run > 0 && offsets.back() < 5 * tile; --run) {
          offsets.push_back(offsets.back() + random() % limit);
        }
      }
      const std::size_t size = offsets.back() + random() % 2 * (random() % (2 * tile));
      check_segments(on, round < 12 ? size : std::max(size, padded_size(on)), offsets, random);
    }
  }
}

BOOST_AUTO_TEST_CASE(columns_long_enough_for_the_largest_tiles) {
  std::mt19937_64 random(9);
  for (const operations& on :
       {every_size[0], every_size[1], every_size[2], every_size[3], every_size[10]}) {
    const std::size_t tile = tuning::segment_tile_bytes / on.element_bytes;
    const std::size_t brief = short_bytes / on.element_bytes;
    const std::size_t size = tile * tuning::segment_least_tiles;
    // The first block gets the longest run that there can be.
    offset_list offsets{0, 1, tile - 1, tile - 1 + brief};
    while (offsets.back() < 12 * tile) {
      offsets.push_back(offsets.back() + random() % (random() % 30 == 0 ? 2 * tile : 70));
    }
    check_segments(on, size, offsets, random);
  }
}

BOOST_AUTO_TEST_CASE(segments_that_end_at_tile_edges) {
  std::mt19937_64 random(7);
  for (const operations& on : {every_size[0], every_size[3]}) {
    const std::size_t tile = tile_bytes / on.element_bytes;
    const std::size_t brief = short_bytes / on.element_bytes;
    for (const std::size_t edge : {tile - 1, tile, tile + 1}) {
      for (const std::size_t length : {std::size_t{2}, brief, brief + 1, tile, 2 * tile}) {
        for (const std::size_t size : {4 * tile, padded_size(on)}) {
          check_segments(on, size, {0, edge, edge + length, 4 * tile}, random);
        }
        check_segments(on, 2 * tile + edge, {2 * tile + edge - length, 2 * tile + edge}, random);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(few_offsets_and_many_empty_segments) {
  std::mt19937_64 random(8);
  offset_list offsets(100000, 5);
  offsets.front() = 1;
  offsets.back() = 9;
  for (const operations& on : {every_size[0], every_size[3]}) {
    check_segments(on, 0, {}, random);
    check_segments(on, 0, {0, 0}, random);
    check_segments(on, 9, {}, random);
    check_segments(on, 9, {4}, random);
    check_segments(on, 9, offsets, random);
  }
}

BOOST_AUTO_TEST_CASE(every_column_of_a_table) {
  lanewise::soa<int, double> table(ints(counting<int>(6)),
                                   device_array<double>(counting<double>(6)));
  table.reverse_rows_in_place(3);
  BOOST_TEST(
      (holds(table.first(), {2, 1, 0, 5, 4, 3}) && holds(table.second(), {2, 1, 0, 5, 4, 3})));
  table.reverse_segments_in_place(ints{1, 3, 3, 5}, lanewise::unchecked);
  BOOST_TEST(
      (holds(table.first(), {2, 0, 1, 4, 5, 3}) && holds(table.second(), {2, 0, 1, 4, 5, 3})));
}

BOOST_AUTO_TEST_CASE(a_bad_width_or_offset_changes_nothing) {
  ints array(counting<int>(10));
  const auto refused = [&](const auto& offsets, std::initializer_list<const char*> words) {
    return throws<std::invalid_argument>([&] { array.reverse_segments_in_place(offsets); }, words);
  };
  BOOST_TEST(throws<std::invalid_argument>([&] { array.reverse_rows_in_place(4); },
                                           {"reverse_rows_in_place", "width 4", "10"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { array.reverse_rows_in_place(0); }, {"width 0"}));
  BOOST_TEST(
      refused(ints{0, 5, 4, 11}, {"reverse_segments_in_place", "offset 4 at position 2", "5"}));
  BOOST_TEST(refused(ints{0, 5, 11, 4}, {"offset 11 at position 2", "10"}));
  BOOST_TEST(refused(ints{-1, 5}, {"offset -1 at position 0"}));
  BOOST_TEST(refused(ints{11}, {"offset 11 at position 0"}));
  BOOST_TEST(refused(device_array<std::int64_t>{0, 2, -7}, {"offset -7 at position 2"}));
  BOOST_TEST(refused(device_array<std::uint64_t>{0, std::uint64_t{1} << 32}, {"4294967296"}));
  BOOST_TEST(refused(array.subspan(0, 3), {"overlaps"}));
  ints late_fall(100000, 7);
  late_fall.set(65536, 6);
  BOOST_TEST(refused(late_fall, {"offset 6 at position 65536"}));
  BOOST_TEST(holds(array, counting<int>(10)));
}

BOOST_AUTO_TEST_SUITE_END()
