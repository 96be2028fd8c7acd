#include <thrust/sort.h>

#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>

// NOLINTNEXTLINE(misc-use-internal-linkage): main.cpp declares it.
void sort_with_thrust(lanewise::device_array<int>& numbers) {
  thrust::sort(lanewise::exec_policy(numbers.stream()), numbers.begin(), numbers.end());
}
