#include <lanewise/lanewise.hpp>

int main() {  // NOLINT(bugprone-exception-escape): it is only compiled.
  lanewise::device_array<float> numbers(1000, 1.0F);
  numbers.reverse_in_place();
  return numbers.reduce() == 1000 ? 0 : 1;
}
