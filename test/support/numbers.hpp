// Random numbers that are hard to add up.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace support {

/// The exponents that put a mantissa's leading bit at the least subnormal, and in the largest
/// binade.
template <class T>
constexpr int least_exponent =
    std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits;
template <class T>
constexpr int greatest_exponent = std::numeric_limits<T>::max_exponent - 1;

/// Of both signs, with random mantissas, and exponents from `least` to `greatest`.
template <class T>
std::vector<T> spread_numbers(std::size_t size, int least, int greatest, std::mt19937_64& random) {
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  std::vector<T> numbers(size);
  for (T& number : numbers) {
    const auto mantissa =
        static_cast<T>(random() >> (64 - fraction_bits) | std::uint64_t{1} << fraction_bits);
    const int exponent = least + static_cast<int>(random() % (greatest - least + 1));
    number = std::ldexp(random() % 2 == 0 ? mantissa : -mantissa, exponent - fraction_bits);
  }
  return numbers;
}

}  // namespace support
