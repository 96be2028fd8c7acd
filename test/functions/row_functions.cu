// `transform_from`, `for_each` and `grid_stride`.
#include <cstdint>
#include <cuda/std/tuple>
#include <stdexcept>

#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(row_functions)

using lanewise::device_array;
using support::counting;
using support::holds;
using ints = device_array<int>;

namespace {

template <std::size_t Bytes, std::size_t Alignment = 1>
struct alignas(Alignment) chunk {
  unsigned char bytes[Bytes];
};

/// Every byte of the result depends on both inputs, and on which is which.
template <class Result>
struct mix {
  template <class A, class B>
  LANEWISE_HOST_DEVICE Result operator()(const A& a, const B& b) const {
    Result result;
    for (std::size_t i = 0; i < sizeof result; ++i) {
      result.bytes[i] = 3 * a.bytes[(sizeof a - 1 + i) % sizeof a] + b.bytes[i % sizeof b];
    }
    return result;
  }
};

/// The first input is of the result's type, so that it can be the target too.
template <class A, class B>
void check_transform(std::size_t size, std::mt19937_64& random) {
  const auto offset_for = [&](std::size_t alignment) {
    return random() % 128 / alignment * alignment;
  };
  const support::byte_string a = support::random_bytes(size * sizeof(A), random);
  const support::byte_string b = support::random_bytes(size * sizeof(B), random);
  const auto expected = [&](bool is_reversed) {
    std::vector<A> results;
    results.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
      using lanewise::detail::from_bytes;
      results.push_back(mix<A>{}(from_bytes<A>(&a[i * sizeof(A)]),
                                 from_bytes<B>(&b[(is_reversed ? size - 1 - i : i) * sizeof(B)])));
    }
    return support::bytes_of(results);
  };
  support::guarded first(a, offset_for(alignof(A)));
  support::guarded second(b, offset_for(alignof(B)));
  support::guarded target(support::random_bytes(a.size(), random), offset_for(alignof(A)));

  BOOST_TEST_CONTEXT(size << " elements of " << sizeof(A) << " and " << sizeof(B) << " bytes") {
    target.as<A>().transform_from(mix<A>{}, first.as<A>(), second.as<B>().reversed());
    BOOST_TEST_REQUIRE(target.holds(expected(true)));
    target.as<A>().transform_from(mix<A>{}, first.as<A>(), second.as<B>());
    BOOST_TEST_REQUIRE(target.holds(expected(false)));
    first.as<A>().transform_from(mix<A>{}, first.as<A>(), second.as<B>());
    BOOST_TEST_REQUIRE((first.holds(expected(false)) && second.holds(b)));
  }
}

/// Leaves half of the rows as they are.
struct mix_if_odd {
  template <class A, class B>
  LANEWISE_HOST_DEVICE void operator()(A& a, B& b) const {
    if (b.bytes[0] % 2 == 1) {
      a = mix<A>{}(a, b);
    }
  }
};

/// The columns start at one row, as those of a `subspan` do, or else each at any.
template <class A, class B>
void check_for_each(std::size_t size, bool at_one_row, std::mt19937_64& random) {
  const support::byte_string a = support::random_bytes(size * sizeof(A), random);
  const support::byte_string b = support::random_bytes(size * sizeof(B), random);
  std::vector<A> expected;
  expected.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    using lanewise::detail::from_bytes;
    const auto other = from_bytes<std::remove_const_t<B>>(&b[i * sizeof(B)]);
    mix_if_odd{}(expected.emplace_back(from_bytes<A>(&a[i * sizeof(A)])), other);
  }
  const std::size_t row = random() % 16;
  support::guarded first(a, row * sizeof(A));
  support::guarded second(b, (at_one_row ? row : random() % 16) * sizeof(B));
  const auto columns = lanewise::soa_span(first.as<A>(), second.as<std::remove_const_t<B>>());
  lanewise::soa_span<A, B>(columns).for_each(mix_if_odd{});
  BOOST_TEST_REQUIRE((first.holds(support::bytes_of(expected)) && second.holds(b)),
                     size << " rows of " << sizeof(A) << " and " << sizeof(B) << " bytes");
}

struct sample {
  char kind;
  int count;
};

struct swapped {
  LANEWISE_HOST_DEVICE auto operator()(const int& a, const int& b) const {
    return cuda::std::tie(b, a);
  }
};

/// Its call operator is not const.
struct drift {
  double time;
  LANEWISE_HOST_DEVICE void operator()(double& position, int velocity) {
    position += velocity * time;
  }
};

struct body {
  char kind;
  double mass;
  float place[2];
};

struct make_body {
  LANEWISE_HOST_DEVICE body operator()(std::size_t i) const {
    return {'b', 0.5 * static_cast<double>(i), {1, static_cast<float>(i)}};
  }
};

struct swap_places {
  using place = std::array<float, 2>;

  LANEWISE_HOST_DEVICE body operator()(char kind, double mass, const place& old) const {
    const auto* const parts = reinterpret_cast<const float*>(&old);
    return {kind, -mass, {parts[1], parts[0]}};
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(transform_over_types_lengths_and_offsets) {
  std::mt19937_64 random(10);
  for (std::size_t round = 0; round < 14; ++round) {
    const auto size = [&](std::size_t most) { return round < 2 ? round : random() % most; };
    check_transform<chunk<1>, chunk<1>>(size(15000), random);
    check_transform<chunk<2, 2>, chunk<2>>(size(8000), random);
    check_transform<chunk<2, 2>, chunk<8, 8>>(size(4000), random);
    check_transform<chunk<8, 8>, chunk<8, 8>>(size(2000), random);
    check_transform<chunk<12, 4>, chunk<3>>(size(2000), random);
    check_transform<chunk<16, 16>, chunk<200, 8>>(size(200), random);
    check_transform<chunk<256, 256>, chunk<5>>(size(1200), random);  // Too large to stage.
  }
  for (const std::size_t size : {1023, 1024, 1025, 2047, 2048, 2049, 3071, 3072, 3073}) {
    check_transform<chunk<4, 4>, chunk<4, 4>>(size, random);
  }
}

BOOST_AUTO_TEST_CASE(transform_takes_any_view) {
  lanewise::soa_pair<int> pair(ints{1, 2, 3}, ints{10, 20, 30});
  device_array<sample> samples{{'a', 5}, {'b', 6}, {'c', 7}};
  device_array<double> result;
  result.transform_from(lanewise::plus{}, pair.reversed());
  BOOST_TEST(holds(result, {33, 22, 11}));
  result.transform_from(lanewise::multiplies{}, samples.field(&sample::count),
                        pair.first().reversed());
  BOOST_TEST(holds(result, {15, 12, 7}));
  pair.transform_from(swapped{}, pair);
  BOOST_TEST((holds(pair.first(), {10, 20, 30}) && holds(pair.second(), {1, 2, 3})));
}

BOOST_AUTO_TEST_CASE(a_bad_transform_changes_nothing) {
  ints array(counting<int>(4));
  const auto refused = [&](const auto& second, const char* words) {
    return support::throws<std::invalid_argument>(
        [&] { array.transform_from(lanewise::plus{}, ints(4), second); },
        {"transform_from", words});
  };
  BOOST_TEST(refused(ints(3), "4 and 3"));
  BOOST_TEST(refused(array.reversed(), "overlaps"));
  BOOST_TEST(refused(lanewise::device_span(reinterpret_cast<char*>(array.data()), 4), "overlaps"));
  BOOST_TEST(holds(array, counting<int>(4)));
}

BOOST_AUTO_TEST_CASE(for_each_visits_every_row_once) {
  for (const std::size_t size : {0, 1, 511, 512, 513, 20000}) {
    lanewise::soa<double, int> table(device_array<double>(size, 0.5), ints(counting<int>(size)));
    table.for_each(drift{3});
    lanewise::soa_span<double, const int>(table.first(), table.second()).for_each(drift{-2});
    BOOST_TEST(holds(table.first(), counting(size, 0.5)));
  }
}

BOOST_AUTO_TEST_CASE(for_each_over_types_lengths_and_offsets) {
  std::mt19937_64 random(11);
  for (std::size_t round = 0; round < 24; ++round) {
    const std::size_t size = random() % (round < 12 ? 40 : 9000);
    check_for_each<chunk<1>, chunk<1>>(size, round % 2 == 0, random);
    check_for_each<chunk<1>, const chunk<4, 4>>(size, round % 2 == 0, random);
    check_for_each<chunk<8, 8>, const chunk<2, 2>>(size, round % 2 == 0, random);
    check_for_each<chunk<4, 4>, chunk<3>>(size, round % 2 == 0, random);
  }
}

BOOST_AUTO_TEST_CASE(for_each_refuses_columns_that_overlap) {
  device_array<double> positions(2);
  const lanewise::device_span<const int> inside(reinterpret_cast<int*>(positions.data()), 2);
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { lanewise::soa_span<double, const int>(positions, inside).for_each(drift{1}); },
      {"for_each"}));
}

BOOST_AUTO_TEST_CASE(the_host_gets_every_index_of_a_grid_stride) {
  std::vector<std::size_t> seen;
  for (const int count : {3, 0, -1}) {
    for (const std::size_t i : lanewise::grid_stride(count)) {
      seen.push_back(i);
    }
  }
  BOOST_TEST(seen == counting<std::size_t>(3));
}

BOOST_AUTO_TEST_CASE(a_table_takes_its_row_as_a_record_too) {
  lanewise::soa<char, double, std::array<float, 2>> bodies(5000);
  bodies.generate(make_body{});
  bodies.transform_from(swap_places{}, bodies);
  BOOST_TEST((bodies.column<0>().get(4999) == 'b' && bodies.column<1>().get(4999) == -2499.5 &&
              bodies.column<2>().get(4999) == std::array<float, 2>{4999, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
