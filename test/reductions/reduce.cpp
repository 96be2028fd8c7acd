// The reductions that need no nvcc.
#include <boost/mpl/list.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <lanewise/detail/kernels/reductions/tuning.hpp>
#include <limits>
#include <stdexcept>

#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(reduce)

using lanewise::device_array;
using support::same_bits;

namespace {

constexpr std::size_t tile_bytes = std::size_t{16} * lanewise::detail::tuning::reduce_lanes *
                                   lanewise::detail::tuning::reduce_loads_per_lane;
constexpr float infinity = std::numeric_limits<float>::infinity();

using integers = boost::mpl::list<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                  std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
using floats = boost::mpl::list<float, double>;

/// Calls `check(view, numbers)` for numbers from `make`, at lengths around each limit of the
/// kernel.
template <class T, class Make, class Check>
void for_lengths_and_offsets(Make make, Check check) {
  std::mt19937_64 random(sizeof(T));
  constexpr std::size_t tile = tile_bytes / sizeof(T);
  for (const std::size_t size : {std::size_t{0}, std::size_t{1}, std::size_t{37}, tile / 4 + 1,
                                 tile - 1, tile, tile + 1, 2 * tile, 2 * tile + 1, 3 * tile + 17}) {
    std::vector<T> numbers(size);
    std::generate(numbers.begin(), numbers.end(), [&] { return make(random()); });
    const auto* const bytes = reinterpret_cast<const std::byte*>(numbers.data());
    for (const std::size_t offset : {std::size_t{0}, 1 + random() % 15}) {
      support::guarded memory({bytes, bytes + size * sizeof(T)}, offset * sizeof(T));
      BOOST_TEST_CONTEXT(size << " elements from " << offset) {
        check(memory.as<const T>(), numbers);
      }
    }
  }
}

/// `std::accumulate` in `Init`'s type, wrapping where that overflows.
template <class T, class Init, class Op>
Init wrapping_fold(const std::vector<T>& numbers, Init init, Op op) {
  return std::accumulate(numbers.begin(), numbers.end(), init, [&](Init total, T number) {
    return static_cast<Init>(
        op(static_cast<std::uint64_t>(total), static_cast<std::uint64_t>(number)));
  });
}

template <class T, class Init>
void check_extremes(lanewise::device_span<const T> view, const std::vector<T>& numbers, Init init) {
  std::vector<Init> all(numbers.begin(), numbers.end());
  all.push_back(init);
  BOOST_TEST(view.reduce(init, lanewise::minimum{}) == *std::min_element(all.begin(), all.end()));
  BOOST_TEST(view.reduce(init, lanewise::maximum{}) == *std::max_element(all.begin(), all.end()));
}

}  // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(integers_with_every_operator, T, integers) {
  using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  static_assert(std::is_same_v<decltype(device_array<T>().reduce()), wide>);

  // Odd, so that products do not end as zero, and with a bit never set for `bit_or` to find.
  const auto make = [](std::uint64_t bits) { return static_cast<T>((bits | 1) & ~2ULL); };
  for_lengths_and_offsets<T>(make, [](auto view, const std::vector<T>& numbers) {
    const auto check = [&](auto init, auto op) {
      BOOST_TEST(view.reduce(init, op) == wrapping_fold(numbers, init, op));
    };
    BOOST_TEST(view.reduce() == wrapping_fold(numbers, wide{0}, std::plus<>{}));
    check(T{5}, lanewise::plus{});
    check(T{3}, lanewise::multiplies{});
    check(wide{3}, std::multiplies<>{});
    check(static_cast<wide>(-1), lanewise::bit_and{});
    check(wide{0}, lanewise::bit_or{});
    check(wide{6}, lanewise::bit_xor{});
    check_extremes(view, numbers, T{9});
    check_extremes(view, numbers, static_cast<wide>(-9));
    if constexpr (sizeof(T) < sizeof(double)) {
      check_extremes(view, numbers, std::int64_t{-9});
      check_extremes(view, numbers, 0.5);
      BOOST_TEST(view.reduce(0.5) == std::accumulate(numbers.begin(), numbers.end(), 0.5));
    }
  });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(floats_with_every_operator, T, floats) {
  // Small whole numbers, and then signs, so that every order gives the exact result.
  const auto small = [](std::uint64_t bits) { return static_cast<T>(bits % 201) - 100; };
  for_lengths_and_offsets<T>(small, [](auto view, const std::vector<T>& numbers) {
    BOOST_TEST(view.reduce() == std::accumulate(numbers.begin(), numbers.end(), T{0}));
    BOOST_TEST(view.reduce(0.25) == std::accumulate(numbers.begin(), numbers.end(), 0.25));
    check_extremes(view, numbers, T{7});
    check_extremes(view, numbers, 7.5);
  });
  const auto sign = [](std::uint64_t bits) { return bits % 2 == 0 ? T{1} : T{-1}; };
  for_lengths_and_offsets<T>(sign, [](auto view, const std::vector<T>& numbers) {
    BOOST_TEST(view.reduce(T{3}, lanewise::multiplies{}) ==
               std::accumulate(numbers.begin(), numbers.end(), T{3}, std::multiplies<>{}));
  });
}

BOOST_AUTO_TEST_CASE(narrow_elements_add_up_wide) {
  BOOST_TEST(device_array<std::int8_t>({120, 120, 120}).reduce() == 360);
  BOOST_TEST(device_array<std::uint16_t>(100000, 65535).reduce() == 6553500000U);
  BOOST_TEST(device_array<std::int16_t>(100000, -32768).reduce() == -3276800000);
  BOOST_TEST(device_array<bool>(256, true).reduce() == 256U);
}

BOOST_AUTO_TEST_CASE(flags_into_a_flag) {
  const device_array<bool> flags{true, false, true};
  BOOST_TEST(flags.reduce(false, lanewise::bit_or{}));
  BOOST_TEST(!flags.reduce(true, lanewise::bit_and{}));
  BOOST_TEST(device_array<bool>(256, true).reduce(false));
}

BOOST_AUTO_TEST_CASE(twins_of_the_operators) {
  const device_array<int> numbers{3, 5};
  BOOST_TEST(numbers.reduce(1, std::plus<int>{}) ==
             9);  // NOLINT(modernize-use-transparent-functors)
  BOOST_TEST(numbers.reduce(2, cuda::std::multiplies<>{}) == 30);
  BOOST_TEST(numbers.reduce(0, std::bit_xor<>{}) == 6);
  BOOST_TEST(numbers.reduce(0, cuda::std::bit_or<int>{}) == 7);
  BOOST_TEST(numbers.reduce(7, std::bit_and<>{}) == 1);
}

BOOST_AUTO_TEST_CASE(infinities_zeros_and_nan) {
  using lanewise::maximum;
  using lanewise::minimum;
  BOOST_TEST(device_array<float>(3, infinity).reduce(infinity, minimum{}) == infinity);
  BOOST_TEST(device_array<float>(2, -infinity).reduce(-infinity, maximum{}) == -infinity);

  for (const auto& zeros : {device_array<float>{0.0F, -0.0F}, device_array<float>{-0.0F, 0.0F}}) {
    BOOST_TEST(same_bits(zeros.reduce(infinity, minimum{}), -0.0F));
    BOOST_TEST(same_bits(zeros.reduce(-infinity, maximum{}), 0.0F));
  }

  for (const std::size_t place : {0, 50000, 99999}) {
    device_array<float> ones(100000, 1);
    ones.set(place, std::nanf(""));
    BOOST_TEST(std::isnan(ones.reduce(infinity, minimum{})));
    BOOST_TEST(std::isnan(ones.reduce(-infinity, maximum{})));
  }
}

BOOST_AUTO_TEST_CASE(a_result_of_any_bits_comes_back) {
  for (const std::uint8_t value : support::counting<std::uint8_t>(256)) {
    BOOST_TEST(device_array<std::uint8_t>{value}.reduce(std::uint8_t{0}) == value);
  }
}

BOOST_AUTO_TEST_CASE(into_device_memory) {
  device_array<std::int16_t> results(3, 99);
  device_array<std::int16_t>{1, 2}.reduce_into(results.subspan(1, 1), std::int16_t{4});
  BOOST_TEST(support::holds(results, {99, 7, 99}));

  device_array<int> result{99};
  device_array<int>().reduce_into(result, 11);
  BOOST_TEST(result.get(0) == 11);

  device_array<int> two{1, 2};
  BOOST_TEST(support::throws<std::invalid_argument>([&] { result.reduce_into(two, 0); },
                                                    {"reduce_into", "2", "1"}));
  BOOST_TEST(support::throws<std::invalid_argument>([&] { two.reduce_into(two.subspan(1, 1), 0); },
                                                    {"overlap"}));
  BOOST_TEST(support::holds(two, {1, 2}));
}

BOOST_AUTO_TEST_CASE(the_same_bits_on_every_run_and_at_every_offset) {
  const std::vector<float> numbers = support::mixed_floats(1000000);
  const float first = device_array<float>(numbers).reduce();
  const support::stream stream;
  const support::stream busy;
  device_array<float> padded(numbers.size() + 3, stream);
  for (std::size_t offset = 0; offset < 4; ++offset) {
    const auto view = padded.subspan(offset, numbers.size());
    view.copy_from_host(numbers.data(), numbers.size());
    busy.delay(5);
    for (int run = 0; run < 50; ++run) {
      BOOST_TEST_REQUIRE(same_bits(view.reduce(), first));
    }
  }
}

// Both back ends must give these very bits. They may change only with the library's version.
BOOST_AUTO_TEST_CASE(the_same_bits_on_both_back_ends) {
  const std::vector<float> numbers = support::mixed_floats(9000001);  // Blocks get several tiles.
  const device_array<float> array(numbers);
  BOOST_TEST(array.subspan(0, 5001).reduce() == -10052094.0F);
  BOOST_TEST(array.subspan(0, 1000000).reduce() == 71722960.0F);
  BOOST_TEST(array.reduce() == -502169472.0F);
  BOOST_TEST(array.reduce() == std::accumulate(numbers.begin(), numbers.end(), 0.0),
             boost::test_tools::tolerance(1e-5));
}

BOOST_TEST_DECORATOR(*boost::unit_test::label("long"))
BOOST_AUTO_TEST_CASE(more_blocks_than_a_block_has_lanes) {
  namespace tuning = lanewise::detail::tuning;
  constexpr std::size_t size =
      (tuning::reduce_lanes + 7) * tuning::reduce_tiles_per_block * tile_bytes / sizeof(double);
  device_array<double> ones(size, 1);
  ones.set(size - 1, 0.5);
  BOOST_TEST(ones.reduce() == static_cast<double>(size) - 0.5);
  BOOST_TEST(ones.argmin() == size - 1);
}

BOOST_AUTO_TEST_SUITE_END()
