// `reduce_segments_from` and `reduce_rows_from`, from a file that nvcc does not compile.
#include <functional>
#include <stdexcept>

#include "cells/repeatable.hpp"

BOOST_AUTO_TEST_SUITE(segment_sums)

using lanewise::device_array;
using lanewise::unchecked;
using support::bytes_of;
using support::has_bits;
using support::holds;
using support::throws;

namespace {

using offset_list = std::vector<std::int64_t>;

/// Each length at which the order changes, and its neighbours.
const offset_list edge_lengths{0,  1,   2,   7,   8,   9,    16,   17,   32,   33,   64,
                               65, 128, 129, 256, 257, 2047, 2048, 2049, 3073, 4096, 4097};

offset_list starts_of(const offset_list& lengths, std::int64_t first = 0) {
  offset_list starts{first};
  for (const std::int64_t length : lengths) {
    starts.push_back(starts.back() + length);
  }
  return starts;
}

/// Those lengths among short ones and runs of empty ones, and one of more than 32 chunks.
offset_list mixed_lengths(std::mt19937_64& random) {
  offset_list lengths = edge_lengths;
  lengths.push_back(33 * 3072 + 1);
  for (int i = 0; i < 700; ++i) {
    lengths.push_back(static_cast<std::int64_t>(random() % (2U << i % 8)));
  }
  for (std::size_t i = 1; i < lengths.size(); ++i) {
    std::swap(lengths[i], lengths[random() % (i + 1)]);
  }
  lengths.insert(lengths.begin() + 100, 5000, 0);
  return lengths;
}

/// Against a plain loop, on whole numbers that `op` folds exactly.
template <class Total, class Element, class Op>
void check_fold(Total init, Op op, int least, int most) {
  std::mt19937_64 random(2);
  const offset_list starts = starts_of(mixed_lengths(random), 3);
  std::vector<Element> elements(starts.back() + 5);
  for (Element& element : elements) {
    element = static_cast<Element>(least + static_cast<int>(random() % (most - least + 1)));
  }
  std::vector<Total> expected(starts.size() - 1, init);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::int64_t j = starts[i]; j < starts[i + 1]; ++j) {
      expected[i] =
          static_cast<Total>(op(expected[i], lanewise::detail::convert<Total>(elements[j])));
    }
  }
  support::guarded source(bytes_of(elements), sizeof(Element));
  support::guarded offsets(bytes_of(starts), 8);
  support::guarded target(support::random_bytes(expected.size() * sizeof(Total), random),
                          sizeof(Total));
  target.as<Total>().reduce_segments_from(source.as<const Element>(), offsets.as<std::int64_t>(),
                                          init, op);
  BOOST_TEST(target.holds(bytes_of(expected)));
}

template <class T>
device_array<T> sums_of(const std::vector<T>& numbers, const offset_list& starts) {
  device_array<T> sums;
  sums.reduce_segments_from(device_array<T>(numbers), device_array<std::int64_t>(starts));
  return sums;
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_operator_on_every_kind_of_number) {
  using namespace lanewise;
  check_fold<float, float>(5, plus{}, -99, 99);
  check_fold<double, double>(-1, std::plus<>{}, -9999, 9999);
  check_fold<double, float>(0, plus{}, -9999, 9999);
  check_fold<double, int>(0, plus{}, -9999, 9999);
  check_fold<double, std::uint8_t>(7, maximum{}, 0, 255);
  check_fold<double, std::int16_t>(7, minimum{}, -9999, 9999);
  check_fold<float, float>(50, minimum{}, -9999, 9999);
  check_fold<double, double>(3, multiplies{}, -1, 1);
  check_fold<std::int64_t, std::int8_t>(1, plus{}, -128, 127);
  check_fold<int, int>(-1, plus{}, -9999, 9999);
  check_fold<std::int64_t, int>(-1, plus{}, -9999, 9999);
  check_fold<std::int64_t, unsigned>(-1, plus{}, -9999, 9999);
  check_fold<std::int64_t, std::int64_t>(-1, plus{}, -9999, 9999);
  check_fold<std::int8_t, std::int8_t>(1, plus{}, -128, 127);
  check_fold<int, int>(3, multiplies{}, -9, 9);
  check_fold<int, std::int16_t>(-5, maximum{}, -9999, 99);
  check_fold<std::uint64_t, std::uint64_t>(UINT64_MAX, minimum{}, -9999, 9);
  check_fold<std::int64_t, std::int64_t>(9, minimum{}, -9, 9999);
  check_fold<std::uint16_t, std::uint16_t>(0xfff0, bit_and{}, 0xff00, 0xffff);
  check_fold<unsigned, std::uint8_t>(0x100, bit_or{}, 0, 255);
  check_fold<int, int>(1, bit_xor{}, -9999, 9999);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(bits_depend_on_the_segment_alone, T, support::floating_types) {
  std::mt19937_64 random(3);
  const offset_list lengths = mixed_lengths(random);
  const offset_list starts = starts_of(lengths);
  const std::vector<T> numbers = support::spread_numbers<T>(starts.back(), -9, 9, random);
  const device_array<T> sums = sums_of(numbers, starts);
  BOOST_TEST(support::digest(sums) ==
             (sizeof(T) == 4 ? 16658748836181020161U : 11210119356593947344U));

  device_array<T> from_reversed_view;  // Another kernel reads what does not lie in order.
  const device_array<T> backwards(support::reversed(numbers));
  from_reversed_view.reduce_segments_from(
      backwards.reversed(), device_array<int>(std::vector<int>(starts.begin(), starts.end())));
  BOOST_TEST(has_bits(from_reversed_view, sums.to_host()));

  for (const std::int64_t first : {1, 2047}) {  // The segments backwards, and further on.
    std::vector<T> moved(first);
    for (std::size_t i = lengths.size(); i-- > 0;) {
      moved.insert(moved.end(), numbers.begin() + starts[i], numbers.begin() + starts[i + 1]);
    }
    support::with_each_thread_count([&] {
      BOOST_TEST(has_bits(sums_of(moved, starts_of(support::reversed(lengths), first)),
                          support::reversed(sums.to_host())));
    });
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(rows_have_the_bits_of_segments, T, support::floating_types) {
  std::mt19937_64 random(4);
  for (const std::int64_t length : edge_lengths) {
    const std::int64_t width = length == 0 ? 70001 : length;
    const offset_list starts = starts_of(offset_list(20000 / width + 2, width));
    const std::vector<T> numbers = support::spread_numbers<T>(starts.back(), -9, 9, random);
    support::guarded matrix(bytes_of(numbers), sizeof(T));
    support::guarded sums(support::random_bytes((starts.size() - 1) * sizeof(T), random),
                          sizeof(T));
    sums.as<T>().reduce_rows_from(matrix.as<T>(), width);
    BOOST_TEST(sums.holds(bytes_of(sums_of(numbers, starts).to_host())), width);
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_error_is_within_its_bound, T, support::floating_types) {
  std::mt19937_64 random(5);
  const offset_list starts = starts_of(mixed_lengths(random));
  const int least = support::least_exponent<T>;
  const int greatest = support::greatest_exponent<T> - 20;
  for (const auto& [low, high] :
       {std::pair{0, 0}, {least, least + 60}, {greatest - 40, greatest}}) {
    std::vector<T> numbers = support::spread_numbers<T>(starts.back(), low, high, random);
    if (low == 0) {  // Equal terms round the same way again and again.
      std::fill(numbers.begin(), numbers.end(), static_cast<T>(0.1));
    }
    const std::vector<T> sums = sums_of(numbers, starts).to_host();
    std::size_t beyond = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      lanewise::exact_accumulator error;
      long double magnitudes = 0;
      error.add(-sums[i]);
      for (std::int64_t j = starts[i]; j < starts[i + 1]; ++j) {
        error.add(numbers[j]);
        magnitudes += std::abs(numbers[j]);
      }
      const long double steps =
          std::log2(std::max<std::int64_t>(starts[i + 1] - starts[i], 1)) + 10;
      beyond += std::abs(error.value()) > steps * std::numeric_limits<T>::epsilon() / 2 * magnitudes
                    ? 1
                    : 0;
    }
    BOOST_TEST(beyond == 0U);
  }
}

BOOST_AUTO_TEST_CASE(what_is_not_finite_stays_in_its_segment) {
  const std::vector<float> sums =
      sums_of<float>({1, INFINITY, 2, NAN, 3, INFINITY, -INFINITY}, {0, 2, 3, 4, 5, 7}).to_host();
  BOOST_TEST((std::isinf(sums[0]) && sums[1] == 2 && std::isnan(sums[2]) && sums[3] == 3 &&
              std::isnan(sums[4])));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(what_follows_a_segment_leaves_no_trace, T, support::floating_types) {
  for (const std::int64_t length : {1, 7, 9, 17, 33, 65, 127, 129}) {
    std::vector<T> numbers(length, -T{0});
    numbers.resize(length + 300, std::numeric_limits<T>::quiet_NaN());
    device_array<T> sums;
    sums.reduce_segments_from(device_array<T>(numbers),
                              device_array<std::int64_t>(starts_of({length, 300})), -T{0});
    BOOST_TEST(support::same_bits(sums.get(0), -T{0}), length);
  }
}

BOOST_AUTO_TEST_CASE(every_form_of_the_call) {
  struct atom {
    char kind;
    float mass;
  };
  const device_array<atom> atoms{{'a', 1}, {'b', 2}, {'c', 4}, {'d', 8}};
  const auto masses = atoms.field(&atom::mass);
  const device_array<unsigned> starts{0, 3, 3, 4};
  device_array<double> sums;
  sums.reduce_segments_from(masses, starts, unchecked);
  BOOST_TEST(holds(sums, {7, 0, 8}));
  sums.reduce_segments_from(masses, starts, 1);
  BOOST_TEST(holds(sums, {8, 1, 9}));
  sums.reduce_segments_from(masses, starts, 0.5, unchecked);
  BOOST_TEST(holds(sums, {7.5, 0.5, 8.5}));
  sums.reduce_segments_from(masses, starts, 3, lanewise::maximum{}, unchecked);
  BOOST_TEST(holds(sums, {4, 3, 8}));
  sums.reduce_rows_from(masses, 2, 1, lanewise::multiplies{});
  BOOST_TEST(holds(sums, {2, 32}));
  sums.reduce_segments_from(device_array<float>(), device_array<int>{0, 0});
  BOOST_TEST(holds(sums, {0}));
  sums.reduce_segments_from(masses, device_array<int>());
  BOOST_TEST(sums.empty());

  device_array<bool> any;
  any.reduce_rows_from(device_array<bool>{false, false, true, true}, 2);
  BOOST_TEST(holds(any, {false, true}));
}

BOOST_AUTO_TEST_CASE(a_table_goes_column_by_column) {
  const lanewise::soa<std::uint8_t, float> table(device_array<std::uint8_t>(300000, 200),
                                                 device_array<float>(300000, 0.5F));
  lanewise::soa<int, double> sums;
  sums.reduce_segments_from(table, device_array<int>{0, 2, 9002, 300000});
  BOOST_TEST(
      (holds(sums.first(), {400, 1800000, 58199600}) && holds(sums.second(), {1, 4500, 145499})));
  sums.reduce_rows_from(table, 150000, 1, lanewise::maximum{});
  BOOST_TEST((holds(sums.first(), {200, 200}) && holds(sums.second(), {1, 1})));
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
  device_array<int> sums{7, 7};
  const device_array<int> numbers{1, 2, 3, 4};
  const auto refuses = [&](std::initializer_list<int> starts, const char* words) {
    return throws<std::invalid_argument>(
        [&] { sums.reduce_segments_from(numbers, device_array<int>(starts)); }, {words});
  };
  BOOST_TEST(refuses({0, 3, 2, 4}, "offset 2 at position 2 is less than the one before, 3"));
  BOOST_TEST(refuses({0, 5}, "offset 5 at position 1 is not from 0 to the size, 4"));
  BOOST_TEST(refuses({-1, 2}, "offset -1 at position 0 is not from"));
  BOOST_TEST(refuses({5}, "offset 5 at position 0"));
  for (const std::size_t width : {0, 3}) {
    BOOST_TEST(throws<std::invalid_argument>([&] { sums.reduce_rows_from(numbers, width); },
                                             {"does not divide"}));
  }
  BOOST_TEST(
      throws<std::invalid_argument>([&] { sums.view().reduce_rows_from(numbers, 1); }, {"2", "4"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { sums.reduce_rows_from(sums, 1); }, {"overlap"}));
  BOOST_TEST(holds(sums, {7, 7}));
}

BOOST_AUTO_TEST_CASE(scratch_is_under_a_hundredth_of_the_input) {
  const device_array<std::uint8_t> bytes(36000000, 1);
  support::counting_resource resource;
  device_array<std::int64_t> sum(1, 0, {}, &resource);
  const std::size_t own_bytes = resource.live_bytes;
  resource.fail_at = resource.allocations + 1;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { sum.reduce_rows_from(bytes, bytes.size()); }));
  BOOST_TEST(sum.get(0) == 0);
  sum.reduce_rows_from(bytes, bytes.size());
  BOOST_TEST((sum.get(0) == 36000000 && resource.peak_bytes - own_bytes < bytes.size() / 100));
}

BOOST_AUTO_TEST_CASE(an_init_that_the_target_cannot_hold_is_refused) {
  const device_array<int> row{5, 3};
  device_array<int> least{9};
  device_array<std::uint64_t> greatest;
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { least.reduce_rows_from(row, 2, INT64_MAX, lanewise::minimum{}); },
      {"reduce_rows_from", "9223372036854775807", "32 bits"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] {
        greatest.reduce_segments_from(device_array<unsigned>{5, 3}, device_array<int>{0, 2}, -1,
                                      lanewise::maximum{});
      },
      {"reduce_segments_from", "the init -1"}));
  BOOST_TEST((holds(least, {9}) && greatest.empty()));

  least.reduce_rows_from(row, 2, std::int64_t{INT32_MAX}, lanewise::minimum{});
  greatest.reduce_rows_from(device_array<unsigned>{5, 3}, 2, ~0, lanewise::bit_and{});
  BOOST_TEST((holds(least, {3}) && holds(greatest, {1})));
}

BOOST_AUTO_TEST_SUITE_END()
