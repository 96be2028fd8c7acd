// Built with -ffast-math and --use_fast_math, as are the library's own sources for exact sums.
// Those flags flush subnormals to zero and assume that nothing is a NaN.
#include <cstdint>
#include <cstdio>
#include <lanewise/lanewise.hpp>
#include <random>
#include <vector>

namespace {

struct same {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(T number) const {
    return number;
  }
};

/// Takes the numbers, and gives their sum, as bits.
template <class T, class Bits>
bool adds_up(const std::vector<Bits>& terms, Bits expected) {
  const lanewise::device_array<Bits> bits(terms);
  const lanewise::device_span numbers(reinterpret_cast<const T*>(bits.data()), bits.size());
  lanewise::exact_accumulator on_host;
  for (const Bits term : terms) {
    on_host.add(lanewise::detail::from_bytes<T>(&term));
  }
  bool is_right = true;
  for (const T sum : {numbers.exact_sum(), numbers.exact_sum(same{}), on_host.value<T>()}) {
    is_right = is_right && lanewise::detail::from_bytes<Bits>(&sum) == expected;
  }
  if (!is_right) {
    std::printf("wrong: the sum should be %llx\n", static_cast<unsigned long long>(expected));
  }
  return is_right;
}

/// The same of `minimum` and `maximum`, over many `usual` numbers and one `odd` one.
template <class T, class Bits>
bool has_extremes(Bits usual, Bits odd, Bits least, Bits greatest) {
  lanewise::device_array<Bits> bits(100000, usual);
  bits.set(77777, odd);
  const lanewise::device_span numbers(reinterpret_cast<const T*>(bits.data()), bits.size());
  const T init = lanewise::detail::from_bytes<T>(&usual);
  const T found[] = {numbers.transform_reduce(init, lanewise::minimum{}, same{}),
                     numbers.transform_reduce(init, lanewise::maximum{}, same{})};
  const bool is_right = lanewise::detail::from_bytes<Bits>(found) == least &&
                        lanewise::detail::from_bytes<Bits>(found + 1) == greatest;
  if (!is_right) {
    std::printf("wrong: the extremes with %llx\n", static_cast<unsigned long long>(odd));
  }
  return is_right;
}

template <class T>
struct deposit {
  lanewise::fixed_point_span<T> grid;
  LANEWISE_HOST_DEVICE void operator()(T number) const { grid.add(0, number); }
};

/// The same of a fixed-point cell and, where that is not spoilt, of `scatter_add_from`.
template <class T, class Bits>
bool deposits(Bits bound, const std::vector<Bits>& terms, Bits expected) {
  const lanewise::device_array<Bits> bits(terms);
  lanewise::fixed_point_array<T> grid(1, lanewise::detail::from_bytes<T>(&bound));
  const lanewise::device_span numbers(reinterpret_cast<const T*>(bits.data()), bits.size());
  numbers.for_each(deposit<T>{grid.view()});
  lanewise::device_array<T> cell(1);
  cell.scatter_add_from(numbers, lanewise::device_array<int>(terms.size()));
  lanewise::device_array<T> sum;
  grid.copy_to(sum);
  const T found[] = {sum.get(0), cell.get(0)};
  const bool is_right =
      lanewise::detail::from_bytes<Bits>(found) == expected &&
      (expected == 0x7fc00000 || lanewise::detail::from_bytes<Bits>(found + 1) == expected);
  if (!is_right) {
    std::printf("wrong: the cell should be %llx\n", static_cast<unsigned long long>(expected));
  }
  return is_right;
}

struct own_plus {
  LANEWISE_HOST_DEVICE float operator()(float a, float b) const { return a + b; }
};

/// A kernel that this file compiles adds in the order of the library's own.
bool keeps_the_order_of_a_sum() {
  std::vector<float> terms(100003);
  std::mt19937 random(7);
  for (float& term : terms) {
    term = static_cast<float>(static_cast<int>(random())) / static_cast<float>(1U << random() % 30);
  }
  const lanewise::device_array<float> numbers(terms);
  lanewise::device_array<float> own;
  lanewise::device_array<float> compiled;
  own.reduce_rows_from(numbers.subspan(0, 100000), 2500, 0, own_plus{});
  compiled.reduce_rows_from(numbers.subspan(0, 100000), 2500);
  return numbers.transform_reduce(0.0F, lanewise::plus{}, same{}) == numbers.reduce() &&
         own.to_host() == compiled.to_host();
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  using narrow = std::uint32_t;
  using wide = std::uint64_t;
  const bool all_right =
      adds_up<float, narrow>({1, 2, 0x7f000000, 0xff000000}, 3) &&
      adds_up<float, narrow>({0x3f800000, 0x33800000, 1}, 0x3f800001) &&
      adds_up<float, narrow>({0x7f800000, 0xff800000}, 0x7fc00000) &&
      adds_up<float, narrow>({0x80000000}, 0) &&
      adds_up<double, wide>({5, 0x7fe0000000000000, 0x8000000000000001, 0xffe0000000000000}, 4) &&
      adds_up<double, wide>({0xfff0000000000000, 1}, 0xfff0000000000000) &&
      has_extremes<float, narrow>(0x3f800000, 0x7fffffff, 0x7fffffff, 0x7fffffff) &&
      has_extremes<float, narrow>(0, 0x80000000, 0x80000000, 0) &&
      has_extremes<double, wide>(0x3ff0000000000000, 0x7ff8000000000000, 0x7ff8000000000000,
                                 0x7ff8000000000000) &&
      deposits<float, narrow>(9, {9, 0x80000002, 1}, 8) &&
      deposits<float, narrow>(9, {10}, 0x7fc00000) &&
      deposits<float, narrow>(0x3f800000, {1, 0x7fc00001}, 0x7fc00000) &&
      deposits<float, narrow>(0x3f800000, {0x3f800000, 0x30400000, 0xbf800000}, 0x30800000) &&
      deposits<double, wide>(9, {9, 0x8000000000000002}, 7) && keeps_the_order_of_a_sum();
  return all_right ? 0 : 1;
}
