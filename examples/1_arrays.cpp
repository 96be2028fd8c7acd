// Arrays and views. Any C++17 compiler builds this file: the kernels are in the library.
#include <iostream>
#include <lanewise/lanewise.hpp>
#include <vector>

#include "print.hpp"

int main() try {
  lanewise::device_array<int> numbers(std::vector{1, 2, 3, 4, 5, 6});

  // A call that only moves data returns at once. One that gives the host a result waits for it.
  numbers.reverse_in_place();
  print("reversed", numbers.to_host());

  // A view has the same operations as its container, at the same speed from any offset.
  numbers.subspan(1, 3).reverse_in_place();
  print("middle reversed again", numbers.to_host());

  // A container that is written takes the size of the result.
  lanewise::device_array<int> both_ways;
  both_ways.interleave_from(numbers, numbers.reverse());
  print("interleaved", both_ways.to_host());

  std::cout << "sum " << numbers.reduce() << ", greatest at " << numbers.argmax() << '\n';
} catch (const std::exception& error) {
  return complain(error);
}
