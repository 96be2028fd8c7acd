// Selections that are a function of a row, and `generate`.
#include <cuda/std/tuple>
#include <stdexcept>

#include "support/guarded_table.hpp"

BOOST_AUTO_TEST_SUITE(chosen_by_functions)

using namespace support;
using ints = lanewise::device_array<int>;

namespace {

/// Counts how often it is asked of each row.
struct is_multiple {
  int of;
  lanewise::device_span<int> calls;

  LANEWISE_HOST_DEVICE int operator()(int id, double /*half*/) const {
    ++calls[id];
    return id % of == 0 ? 256 : 0;
  }
};

struct is_less {
  LANEWISE_HOST_DEVICE bool operator()(int a, int b) const { return a < b; }
};

struct numbered_row {
  LANEWISE_HOST_DEVICE cuda::std::tuple<int, double> operator()(std::size_t i) const {
    return {static_cast<int>(i), static_cast<double>(i) + 0.5};
  }
};

struct triple {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return 3 * i; }
  LANEWISE_HOST_DEVICE void operator()(int& number) const { number *= 3; }
};

}  // namespace

BOOST_AUTO_TEST_CASE(each_row_is_asked_once) {
  for (const int size : {0, 1, 64, 2048, 2049, 40001}) {
    std::vector<int> kept = counting<int>(size);
    const auto end =
        std::stable_partition(kept.begin(), kept.end(), [](int id) { return id % 7 != 0; });
    const std::vector<int> chosen(end, kept.end());
    kept.erase(end, kept.end());

    numbered rows = numbered_rows(size);
    ints calls(size);
    const is_multiple of_seven{7, calls};
    numbered selected;
    ints indices;
    BOOST_TEST(
        (selected.select_from(rows, of_seven) == chosen.size() && has_rows(selected, chosen)));
    BOOST_TEST((indices.indices_from(of_seven, rows) == chosen.size() && holds(indices, chosen)));
    BOOST_TEST(rows.clone().remove_if(of_seven, lanewise::any_order) == kept.size());
    BOOST_TEST((rows.remove_if(of_seven) == kept.size() && has_rows(rows, kept)));
    BOOST_TEST(holds(calls, std::vector(size, 4)));
  }
}

BOOST_AUTO_TEST_CASE(indices_take_several_inputs_in_any_form) {
  const ints numbers{1, 5, 2, 4};
  ints indices;
  BOOST_TEST((indices.indices_from(is_less{}, numbers, numbers.reversed()) == 2U &&
              holds(indices, {0, 2})));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { indices.indices_from(is_less{}, numbers, ints(3)); },
                                    {"indices_from", "lengths 4 and 3"}));
}

BOOST_AUTO_TEST_CASE(rows_are_made_from_their_index) {
  numbered rows(5000);
  rows.generate(numbered_row{});
  BOOST_TEST(has_rows(rows, counting<int>(5000)));

  guarded numbers(byte_string(3 * sizeof(int)), 4);
  numbers.as<int>().generate(triple{});
  BOOST_TEST(numbers.holds(bytes_of(std::vector{0, 3, 6})));
  numbers.as<int>().for_each(triple{});
  BOOST_TEST(numbers.holds(bytes_of(std::vector{0, 9, 18})));
}

BOOST_AUTO_TEST_SUITE_END()
