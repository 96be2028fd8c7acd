#include <lanewise/lanewise.hpp>
#include <vector>

#include "attempt.hpp"

extern "C" int reverse_three() {
  return attempt([] {
    return lanewise::device_array<int>{1, 2, 3}.reverse().to_host() == std::vector<int>{3, 2, 1};
  });
}
