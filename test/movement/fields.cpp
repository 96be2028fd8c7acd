// `field(&record::member)`, and `reversed()`.
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(fields)

using lanewise::device_array;
using support::blob;
using support::counting;
using support::holds;
using support::throws;
using ints = device_array<int>;

namespace {

struct particle {
  char kind;
  float mass;
  int cell;
  int next;
};

struct tagged : particle {
  double charge;
};

#pragma pack(push, 1)
struct squeezed {
  char kind;
  int cell;
};
#pragma pack(pop)

template <std::size_t Before, std::size_t Bytes, std::size_t After>
void check_field(std::mt19937_64& random) {
  struct record {
    blob<Before> before;
    blob<Bytes> member;
    blob<After> after;
  };
  const std::size_t size = random() % (40000 / Bytes + 4);
  const std::size_t alignment = std::size_t{1} << random() % 5;
  support::byte_string expected = support::random_bytes(size * sizeof(record), random);
  const support::byte_string members = support::random_bytes((size + 1) * Bytes, random);
  const support::byte_string input(members.begin(), members.end() - Bytes);
  support::guarded records(expected, random() % 8 * alignment);
  support::guarded source(input, random() % 8 * alignment);
  support::guarded target(support::random_bytes(size * Bytes, random), random() % 8 * alignment);
  const auto field = records.as<record>().field(&record::member);
  const auto holds_members = [&](auto origin) {
    for (std::size_t i = 0; i < size; ++i) {
      std::copy_n(&members[origin(i) * Bytes], Bytes, &expected[i * sizeof(record) + Before]);
    }
    return records.holds(expected);
  };

  BOOST_TEST_CONTEXT(size << " members of " << Bytes << " bytes") {
    field.copy_from(source.as<blob<Bytes>>());
    BOOST_TEST_REQUIRE(holds_members([](std::size_t i) { return i; }));
    field.copy_to(target.as<blob<Bytes>>());
    BOOST_TEST_REQUIRE(target.holds(input));
    field.copy_from(source.as<blob<Bytes>>().reversed());
    BOOST_TEST_REQUIRE(holds_members([&](std::size_t i) { return size - 1 - i; }));
    field.fill(*reinterpret_cast<const blob<Bytes>*>(&members[size * Bytes]));
    BOOST_TEST_REQUIRE(holds_members([&](std::size_t /*any*/) { return size; }));
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(no_byte_of_another_member_changes) {
  std::mt19937_64 random(9);
  for (int round = 0; round < 10; ++round) {
    check_field<1, 1, 1>(random);
    check_field<2, 2, 4>(random);
    check_field<4, 12, 8>(random);
    check_field<8, 40, 8>(random);
    check_field<3, 2500, 2>(random);
  }
}

BOOST_AUTO_TEST_CASE(between_fields_and_containers) {
  device_array<tagged> records(3);
  records.field(&tagged::cell).copy_from(ints{4, 5, 6});
  records.field(&tagged::next).copy_from(records.field(&tagged::cell));
  records.field(&tagged::next).copy_from(records.field(&tagged::next));
  records.subspan(1, 2).field(&tagged::charge).fill(2.5);
  ints next;
  std::as_const(records).field(&tagged::next).copy_to(next);
  BOOST_TEST(holds(next, {4, 5, 6}));
  device_array<double> charges;
  charges.copy_from(records.field(&tagged::charge));
  BOOST_TEST(holds(charges, {0, 2.5, 2.5}));

  records.clear();
  records.field(&tagged::next).copy_to(next);
  BOOST_TEST((next.empty() && records.field(&tagged::cell).reduce() == 0));
}

BOOST_AUTO_TEST_CASE(a_field_sums_to_the_bits_of_an_array) {
  const device_array<float> masses(support::mixed_floats(100003));
  device_array<particle> records(masses.size(), particle{'p', 0, 3, 1});
  records.field(&particle::mass).copy_from(masses);
  BOOST_TEST(support::same_bits(records.field(&particle::mass).reduce(), masses.reduce()));
  BOOST_TEST(records.field(&particle::kind).reduce() == 'p' * 100003);
  ints result(1);
  records.field(&particle::cell).reduce_into(result, 1);
  BOOST_TEST(result.get(0) == 300010);
}

BOOST_AUTO_TEST_CASE(two_streams_write_two_members) {
  constexpr std::size_t size = 200000;
  const support::stream one;
  const support::stream other;
  device_array<particle> records(size);
  records.synchronize();
  const auto cells = lanewise::device_span(records.data(), size, one).field(&particle::cell);
  const auto kinds = lanewise::device_span(records.data(), size, other).field(&particle::kind);
  const ints numbers(size, 7, one);
  for (char round = 1; round <= 10; ++round) {
    cells.copy_from(numbers);
    kinds.fill(round);
  }
  BOOST_TEST((cells.reduce() == 7 * size && kinds.reduce() == 10 * size));
}

BOOST_AUTO_TEST_CASE(bad_fields) {
  device_array<particle> records(4);
  device_array<squeezed> packed(4);
  const auto refused = [](auto call, const char* words) {
    return throws<std::invalid_argument>(call, {words});
  };
  const auto cells = records.subspan(0, 3).field(&particle::cell);
  BOOST_TEST(refused([&] { cells.copy_from(ints(4)); }, "has 3"));
  BOOST_TEST(
      refused([&] { cells.copy_from(records.subspan(1, 3).field(&particle::cell)); }, "overlaps"));
  BOOST_TEST(refused(
      [&] { cells.copy_to(lanewise::device_span(reinterpret_cast<int*>(records.data()), 3)); },
      "overlaps"));
  BOOST_TEST(refused([&] { return records.field(static_cast<int particle::*>(nullptr)); }, "null"));
  BOOST_TEST(refused([&] { return packed.field(&squeezed::cell); }, "not aligned"));
}

BOOST_AUTO_TEST_CASE(a_reversed_view_moves_nothing) {
  ints array(counting<int>(5));
  ints copy;
  copy.copy_from(array.subspan(1, 3).reversed());
  BOOST_TEST((holds(copy, {3, 2, 1}) && holds(array, counting<int>(5))));
  BOOST_TEST((array.reversed().size() == 5U && array.reversed().reversed().data() == array.data()));
  array.copy_from(array.reversed());
  BOOST_TEST(holds(array, {4, 3, 2, 1, 0}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { array.subspan(0, 3).copy_from(array.subspan(2, 3).reversed()); }));
  array.clear();
  copy.copy_from(array.reversed());
  BOOST_TEST(copy.empty());
}

BOOST_AUTO_TEST_SUITE_END()
