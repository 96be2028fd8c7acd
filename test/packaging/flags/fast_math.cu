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

/// A kernel that this file compiles adds in the order of the library's own.
bool keeps_the_order_of_a_sum() {
  std::vector<float> terms(100003);
  std::mt19937 random(7);
  for (float& term : terms) {
    term = static_cast<float>(static_cast<int>(random())) / static_cast<float>(1U << random() % 30);
  }
  const lanewise::device_array<float> numbers(terms);
  return numbers.transform_reduce(0.0F, lanewise::plus{}, same{}) == numbers.reduce();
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
      keeps_the_order_of_a_sum();
  return all_right ? 0 : 1;
}
