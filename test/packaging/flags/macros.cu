// A user's file among the macros of system headers, with Thrust in a namespace of the user's, and
// with half precision's conversions and operators turned off as PyTorch does. See CMakeLists.txt.
// clang-format off
#include <complex.h>  // NOLINT(modernize-deprecated-headers): it is the one that defines I.
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <termios.h>
// clang-format on

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>

#if !defined(I) && defined(__GLIBCXX__) && !defined(__STRICT_ANSI__)
#error "<complex.h> was meant to define I"
#endif

namespace {

struct own_add {
  LANEWISE_HOST_DEVICE float operator()(float a, float b) const { return a + b; }
};

struct halve {
  LANEWISE_HOST_DEVICE float operator()(float number) const { return number / 2; }
};

template <class Half>
bool works_on(Half half, Half zero) {
  lanewise::device_array<Half> halves(100, half);
  bool is_right = halves.reduce(0.0F, own_add{}) == 50 && halves.reduce() == 50;
  halves.transform_from(halve{}, lanewise::device_array<float>(64, 1.0F));
  const lanewise::device_array<Half> results{
      halves.reduce(zero), halves.reduce(zero, lanewise::maximum{}), halves.min()};
  return is_right && results.reduce() == 33;
}

bool works_with_thrust() {
  lanewise::soa<int, float> table(lanewise::device_array<int>{1, 2, 3},
                                  lanewise::device_array<float>{4, 5, 6});
  lanewise::soa<int, float> copy(3);
  lanewise::reverse(table.begin(), table.end());
  lanewise::reverse_copy(lanewise::exec_policy(), table.cbegin(), table.cend(), copy.begin());
  const auto numbers = copy.columns<1, 0>().reversed().column<1>();
  return lanewise::reduce(numbers.begin(), numbers.begin() + 2) == 5;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  return works_on(__float2half(0.5F), __float2half(0)) &&
                 works_on(__float2bfloat16(0.5F), __float2bfloat16(0)) && works_with_thrust()
             ? 0
             : 1;
}
