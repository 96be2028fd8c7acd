#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>

int main() {  // NOLINT(bugprone-exception-escape): it is only compiled.
  thrust::device_vector<float> numbers(1000, 1.0F);
  thrust::reverse(numbers.begin(), numbers.end());
  return thrust::reduce(numbers.begin(), numbers.end()) == 1000 ? 0 : 1;
}
