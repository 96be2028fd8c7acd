// `LANEWISE_DEVICE` lambdas, and the calls that take an index or leave their result on the device.
#include <stdexcept>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(lambdas)

using lanewise::device_array;
using support::holds;
using support::throws;

BOOST_AUTO_TEST_CASE(for_each_index_visits_each_once_in_order_with_its_views) {
  const support::stream slow;
  const lanewise::stream own;
  for (const std::size_t count : {0, 1, 511, 512, 20001}) {
    device_array<std::size_t> visits(count + 1, slow);
    slow.delay(2);
    visits.fill(7);
    const auto add_index = [cells = visits.view()]
        LANEWISE_DEVICE(std::size_t i) { cells[i] += i; };
    count % 2 == 0 ? lanewise::for_each_index(count, add_index)
                   : lanewise::for_each_index(count, add_index, own);
    std::vector<std::size_t> expected = support::counting<std::size_t>(count, 7);
    expected.push_back(7);
    BOOST_TEST(holds(visits, expected));
    BOOST_TEST(throws<std::length_error>([&] { lanewise::for_each_index(SIZE_MAX, add_index); }));
  }
}

BOOST_AUTO_TEST_CASE(generate_gives_a_container_its_size) {
  const auto square = [] LANEWISE_HOST_DEVICE(std::size_t i) { return static_cast<int>(i * i); };
  device_array<int> numbers;
  numbers.generate(4, square);
  BOOST_TEST(holds(numbers, {0, 1, 4, 9}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { numbers.view().generate(3, square); }, {"4", "3"}));
  numbers.generate(2, square);
  BOOST_TEST(holds(numbers, {0, 1}));

  lanewise::soa<int, char> table;
  table.generate(2, [] LANEWISE_HOST_DEVICE(std::size_t i) {
    return cuda::std::tuple<int, char>(static_cast<int>(i), 'a');
  });
  BOOST_TEST((holds(table.first(), {0, 1}) && holds(table.second(), {'a', 'a'})));
}

BOOST_AUTO_TEST_CASE(transform_reduce_into_has_the_bits_of_transform_reduce) {
  const auto product = [] LANEWISE_HOST_DEVICE(float a, float b) { return a * b; };
  const auto twice = [] LANEWISE_HOST_DEVICE(float a) { return 2 * a; };
  device_array<float> results(2);
  for (const std::size_t size : {0, 30001}) {
    const device_array<float> numbers(support::mixed_floats(size));
    const lanewise::soa_span<const float, const float> pairs(numbers, numbers);
    pairs.transform_reduce_into(results.subspan(0, 1), 1.0F, lanewise::plus{}, product);
    numbers.transform_reduce_into(results.subspan(1, 1), 1.0F, lanewise::plus{}, twice);
    BOOST_TEST(holds(results, {pairs.transform_reduce(1.0F, lanewise::plus{}, product),
                               numbers.transform_reduce(1.0F, lanewise::plus{}, twice)}));
    BOOST_TEST(throws<std::invalid_argument>(
        [&] { numbers.transform_reduce_into(results, 1.0F, lanewise::plus{}, twice); },
        {"transform_reduce_into"}));
  }
}

BOOST_AUTO_TEST_CASE(a_population_takes_them) {
  const lanewise::stream own;
  lanewise::population<int> numbers(4, own);
  numbers.append(device_array<int>{3, 2, 1});
  const device_array<int> limit({2}, own);
  device_array<int> offsets;
  numbers.update([most = limit.view()]
                 LANEWISE_DEVICE(lanewise::row_editor<int> & row, int number) {
                   if (number > most[0]) {
                     row.remove();
                     row.add(0);
                   }
                 });
  numbers.sort_by([] LANEWISE_DEVICE(int number) { return number; }, 3, offsets);
  BOOST_TEST(holds(numbers.rows().column<0>(), {0, 1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
