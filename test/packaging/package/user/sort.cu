#include <thrust/sort.h>

#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>

namespace {

struct same {
  LANEWISE_HOST_DEVICE double operator()(int number) const { return number; }
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): main.cpp declares it.
void sort_with_thrust(lanewise::device_array<int>& numbers) {
  thrust::sort(lanewise::exec_policy(numbers.stream()), numbers.begin(), numbers.end());
  // These change nothing, and build the header kernels for this project's cards.
  numbers.transform_from(same{}, numbers);
  if (numbers.exact_sum(same{}) != numbers.transform_reduce(0.0, lanewise::plus{}, same{})) {
    numbers.clear();
  }
}
