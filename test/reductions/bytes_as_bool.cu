// Bytes of any value, viewed as `bool`. Each call must give what it does for zeros and ones.
#include <cstdint>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(bytes_as_bool)

using lanewise::device_array;
using lanewise::device_span;
using support::holds;

namespace {

struct as_number {
  LANEWISE_HOST_DEVICE int operator()(bool flag) const { return flag ? 1 : 0; }
};

struct as_double {
  LANEWISE_HOST_DEVICE double operator()(const bool& flag) const { return flag ? 1 : 0; }
};

struct negation {
  LANEWISE_HOST_DEVICE bool operator()(bool flag) const { return !flag; }
};

struct own_sum {
  LANEWISE_HOST_DEVICE int operator()(int a, int b) const { return a + b; }
};

struct count_and_flip {
  LANEWISE_HOST_DEVICE void operator()(bool& flag, int& count) const {
    count = static_cast<int>(flag);
    flag = !flag;
  }
};

using results = std::vector<std::vector<int>>;

template <class T>
std::vector<int> as_ints(const device_array<T>& array) {
  const std::vector<T> elements = array.to_host();
  return {elements.begin(), elements.end()};
}

results all_results(device_span<bool> flags) {
  const auto [least, greatest] = flags.minmax();
  results found{{static_cast<int>(flags.reduce()), static_cast<int>(flags.reduce(0.0)),
                 flags.reduce(1, lanewise::multiplies{}), flags.reduce(1, lanewise::bit_and{}),
                 flags.reduce(0, lanewise::bit_xor{}), flags.reduce(0, lanewise::maximum{}),
                 flags.reduce(0, own_sum{}), least, greatest, static_cast<int>(flags.argmax()),
                 static_cast<int>(flags.argmin()), flags.get(0),
                 static_cast<int>(std::get<1>(lanewise::soa_span(flags, flags).reduce())),
                 flags.transform_reduce(0, lanewise::plus{}, as_number{}),
                 static_cast<int>(flags.exact_sum(as_double{}))}};
  device_array<int> numbers;
  device_array<int> offsets;
  const auto note = [&] { found.push_back(numbers.to_host()); };
  numbers.argsort_from(flags), note();
  numbers.argsort_from(flags, 2, offsets), note();
  numbers.indices_from(flags), note();
  numbers.indices_from(negation{}, flags), note();
  numbers.offsets_from(flags), note();
  numbers.reduce_rows_from(flags, 3), note();
  numbers.reduce_rows_from(flags, 3, 0, own_sum{}), note();
  numbers.transform_from(as_number{}, flags), note();
  device_array<bool> negated;
  negated.transform_from(negation{}, flags);
  found.push_back(as_ints(negated));
  lanewise::soa_span(flags, numbers.view()).for_each(count_and_flip{}), note();
  numbers.indices_from(flags), note();
  return found;
}

device_span<bool> as_bool(device_array<std::uint8_t>& bytes) {
  return {reinterpret_cast<bool*>(bytes.data()), bytes.size()};
}

}  // namespace

BOOST_AUTO_TEST_CASE(two_counts_as_one) {
  device_array<std::uint8_t> bytes{2, 0, 1};
  device_array<int> order;
  order.argsort_from(as_bool(bytes));
  BOOST_TEST((holds(order, {1, 0, 2}) && as_bool(bytes).reduce() == 2U));
}

BOOST_AUTO_TEST_CASE(so_does_any_byte_but_zero_in_every_call) {
  std::mt19937 random(3);
  for (const std::size_t size : {3, 99999}) {
    for (const unsigned zero_share : {2U, UINT32_MAX}) {
      std::vector<std::uint8_t> any(size, 2);
      std::vector<std::uint8_t> plain(size, 1);
      for (std::size_t i = 1; i < size; ++i) {
        plain[i] = random() % zero_share == 0 ? 0 : 1;
        any[i] = static_cast<std::uint8_t>(plain[i] * (random() % 255 + 1));
      }
      device_array<std::uint8_t> any_bytes(any);
      device_array<std::uint8_t> plain_bytes(plain);
      BOOST_TEST((all_results(as_bool(any_bytes)) == all_results(as_bool(plain_bytes))));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
