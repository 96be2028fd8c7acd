#include <lanewise/lanewise.hpp>
#include <string>
#include <vector>

#include "attempt.hpp"

/// In a file that nvcc compiles.
void sort_with_thrust(lanewise::device_array<int>& numbers);

int main() {
  return attempt([] {
#if defined(VERSION)
    if (std::to_string(LANEWISE_VERSION_MAJOR) + "." + std::to_string(LANEWISE_VERSION_MINOR) +
            "." + std::to_string(LANEWISE_VERSION_PATCH) !=
        VERSION) {
      return false;
    }
#endif
    lanewise::device_array<int> numbers{1, 2, 3};
#if defined(WITH_CUDA)
    numbers.copy_from(lanewise::device_array<int>{3, 1, 2});
    sort_with_thrust(numbers);
#endif
    numbers.reverse_in_place();
    return numbers.to_host() == std::vector<int>{3, 2, 1} && numbers.reduce() == 6;
  });
}
