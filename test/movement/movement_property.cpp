// Fill, copy, reverse and interleave, over element sizes, lengths and offsets, against `std::`.
#include <algorithm>
#include <numeric>
#include <utility>

#include "movement/tuning.hpp"
#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(movement_property)

namespace {

namespace tuning = lanewise::detail::tuning;
using support::byte_string;
using support::guarded;

/// The operations for one element size, behind one signature so that the checks are compiled once.
struct operations {
  std::size_t element_bytes;
  void (*fill)(guarded& target, const std::byte* value);
  void (*copy)(guarded& target, guarded& source);
  void (*reverse)(guarded& target, guarded& source);
  void (*interleave)(guarded& rows, guarded* const* columns, std::size_t count);
  void (*deinterleave)(guarded& rows, guarded* const* columns, std::size_t count);
};

template <std::size_t Bytes>
operations operations_for() {
  using element = support::blob<Bytes>;
  return {Bytes,
          [](guarded& target, const std::byte* value) {
            target.as<element>().fill(*reinterpret_cast<const element*>(value));
          },
          [](guarded& to, guarded& from) { to.as<element>().copy_from(from.as<element>()); },
          [](guarded& to, guarded& from) { to.as<element>().reverse_from(from.as<element>()); },
          [](guarded& rows, guarded* const* columns, std::size_t count) {
            const auto at = [&](int i) { return columns[i]->as<element>(); };
            count == 2 ? rows.as<element>().interleave_from(at(0), at(1))
                       : rows.as<element>().interleave_from(at(0), at(1), at(2));
          },
          [](guarded& rows, guarded* const* columns, std::size_t count) {
            const auto at = [&](int i) { return columns[i]->as<element>(); };
            count == 2 ? rows.as<element>().deinterleave_into(at(0), at(1))
                       : rows.as<element>().deinterleave_into(at(0), at(1), at(2));
          }};
}

/// Each shape of element, and sizes on both sides of every limit of the kernels.
template <std::size_t... Sizes>
std::vector<operations> operations_for_each() {
  return {operations_for<Sizes>()...};
}

const std::vector<operations>& every_size() {
  static const auto all =
      operations_for_each<1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 17, 24, 32, 33, 63, 64, 200, 257,
                          1000, 1024, 1025, 2688, 2689, 4096, 4097, 8192, 8193, 20000>();
  return all;
}

struct trial {
  const operations& on;
  std::size_t size;
  std::size_t target_offset;
  std::size_t source_offset;
  std::mt19937_64 random{size * 65536 + target_offset * 256 + source_offset};

  byte_string elements(std::size_t count) {
    return support::random_bytes(count * on.element_bytes, random);
  }

  /// `count` elements, of which the `i`-th is the one at `element_at(i)`.
  template <class ElementAt>
  [[nodiscard]] byte_string gather(std::size_t count, ElementAt element_at) const {
    byte_string result(count * on.element_bytes);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(element_at(i), on.element_bytes, &result[i * on.element_bytes]);
    }
    return result;
  }

  void check_one_column() {
    const byte_string input = elements(size);
    const std::vector<std::size_t> order = support::reversed(support::counting<std::size_t>(size));
    const byte_string backwards = support::gathered(input, on.element_bytes, order);
    guarded source(input, source_offset);
    guarded target(elements(size), target_offset);

    on.reverse(target, source);
    BOOST_TEST_REQUIRE(target.holds(backwards), "reverse_from");
    on.copy(target, source);
    BOOST_TEST_REQUIRE(target.holds(input), "copy_from");
    on.reverse(target, target);
    BOOST_TEST_REQUIRE(target.holds(backwards), "reverse in place");
    const byte_string value = elements(1);
    on.fill(target, value.data());
    BOOST_TEST_REQUIRE(target.holds(gather(size, [&](std::size_t) { return value.data(); })),
                       "fill");
    BOOST_TEST_REQUIRE(source.holds(input), "the source is unchanged");
  }

  void check_columns(std::size_t count) {
    const byte_string inputs[] = {elements(size), elements(size), elements(size)};
    guarded a(inputs[0], source_offset);
    guarded b(inputs[1], source_offset * 3);
    guarded c(inputs[2], source_offset + target_offset);
    guarded* const columns[] = {&a, &b, &c};
    guarded rows(elements(size * count), target_offset);
    const byte_string expected = gather(size * count, [&](std::size_t i) {
      return &inputs[i % count][i / count * on.element_bytes];
    });

    on.interleave(rows, columns, count);
    BOOST_TEST_REQUIRE(rows.holds(expected), "interleave_from of " << count);
    for (std::size_t i = 0; i < count; ++i) {
      columns[i]->as<std::byte>().fill(std::byte{0});
    }
    on.deinterleave(rows, columns, count);
    for (std::size_t i = 0; i < count; ++i) {
      BOOST_TEST_REQUIRE(columns[i]->holds(inputs[i]), "deinterleave_into " << count);
    }
  }
};

void check(const operations& on, std::size_t size, std::size_t target_offset,
           std::size_t source_offset) {
  if (!support::takes_next_case()) {
    return;
  }
  BOOST_TEST_CONTEXT(size << " elements of " << on.element_bytes << " bytes, target at "
                          << target_offset << ", source at " << source_offset) {
    trial one{on, size, target_offset, source_offset};
    one.check_one_column();
    one.check_columns(2);
    one.check_columns(3);
  }
}

void check_around(const operations& on, std::size_t size) {
  for (const std::size_t near : {size - 1, size, size + 1}) {
    check(on, near, 0, 0);
  }
}

/// Before it is rounded to whole elements, each tile for wide units is a multiple of a quarter of
/// this.
constexpr std::size_t tile_bytes = tuning::swap_tiles.cached;

}  // namespace

BOOST_AUTO_TEST_CASE(random_lengths_and_offsets) {
  std::mt19937_64 random(1);
  for (const operations& on : every_size()) {
    for (int round = 0; round < 15; ++round) {
      const std::size_t alignment = std::size_t{1}
                                    << round % 5;  // So that each unit gets its turn.
      const std::size_t size = random() % (5 * tile_bytes / on.element_bytes + 6);
      const std::size_t target_offset = random() % 128 / alignment * alignment;
      check(on, size, target_offset, random() % 128 / alignment * alignment);
    }
  }
}

BOOST_AUTO_TEST_CASE(empty_and_single) {
  for (const operations& on : every_size()) {
    check(on, 0, 1, 2);
    check(on, 1, 1, 2);
  }
}

BOOST_AUTO_TEST_CASE(short_byte_ranges) {
  for (std::size_t size = 1; size <= 65; ++size) {
    check(every_size()[0], size, 0, 0);
    check(every_size()[0], size, 121, 9);
  }
}

BOOST_AUTO_TEST_CASE(around_tile_multiples) {
  for (const std::size_t which : {0, 1, 3, 8, 10}) {
    const operations& on = every_size()[which];
    for (const std::size_t quarters : {2, 3, 4, 6, 8, 12, 16, 24}) {
      check_around(on, quarters * tile_bytes / 4 / on.element_bytes);
    }
  }
}

// A tile ends on both an element and a sector. The largest two are rounded down, the others up.
BOOST_AUTO_TEST_CASE(around_rounded_tiles) {
  for (const std::size_t which : {2, 5, 8}) {
    const operations& on = every_size()[which];
    const int step = std::lcm(static_cast<int>(on.element_bytes), tuning::tile_edge_bytes);
    for (const tuning::tile_sizes& sizes : {tuning::move_tiles, tuning::swap_tiles}) {
      for (const int bytes : {lanewise::detail::round_up(sizes.wide, step),
                              lanewise::detail::round_up(sizes.halves, step),
                              sizes.bytes / step * step, sizes.cpu / step * step}) {
        const std::size_t tile_size = static_cast<std::size_t>(bytes) / on.element_bytes;
        check_around(on, tile_size);
        check_around(on, 2 * tile_size);  // In place, the tiles cover half.
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(every_pair_of_offsets) {
  for (std::size_t target_offset = 0; target_offset < 16; ++target_offset) {
    for (std::size_t source_offset = 0; source_offset < 16; ++source_offset) {
      check(every_size()[0], 301, target_offset, source_offset);
      check(every_size()[1], 151, target_offset, source_offset);
      check(every_size()[3], 77, target_offset, source_offset);
    }
  }
}

BOOST_AUTO_TEST_CASE(enough_tiles_for_every_thread) {
  check(every_size()[3], 40 * tile_bytes / 4 + 3, 4, 8);
  check(every_size()[2], 40 * tile_bytes / 3, 1, 2);
}

BOOST_TEST_DECORATOR(*boost::unit_test::label("long"))
BOOST_AUTO_TEST_CASE(long_enough_for_the_largest_tiles) {
  for (const std::size_t which : {3, 8}) {
    const operations& on = every_size()[which];
    check(on, tuning::one_wave_bytes / on.element_bytes + 3, 4, 120);
  }
}

BOOST_AUTO_TEST_SUITE_END()
