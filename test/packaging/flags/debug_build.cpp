// Linked with a reverse kernel that is built with -G, and run under compute-sanitizer.
#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <numeric>
#include <vector>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  std::vector<std::uint32_t> numbers(4099);
  std::iota(numbers.begin(), numbers.end(), 0);
  lanewise::device_array<std::uint32_t> array(numbers, {}, lanewise::cuda_malloc_resource());
  array.reverse_in_place();
  return array.to_host() == std::vector(numbers.rbegin(), numbers.rend()) ? 0 : 1;
}
