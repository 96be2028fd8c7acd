// Makes one call with Thrust's word and with lanewise's, each on its own copy of random data.
#pragma once

#include <lanewise/thrust.hpp>
#include <random>
#include <vector>

#include "support/checks.hpp"

/// Stands for `thrust::name` in a call that takes either word.
#define THRUSTS(name) [](auto... arguments) { return thrust::name(arguments...); }

namespace support {

/// An empty range, one tile, several, and a fill that is not left to Thrust.
inline constexpr std::size_t drop_in_sizes[] = {
    0, 1, 1000, 20011, lanewise::detail::tuning::most_short_fill_elements + 3};

/// Whole numbers from `least` to `greatest`.
template <class T>
std::vector<T> random_between(std::size_t size, long least, long greatest,
                              std::mt19937_64& random) {
  std::vector<T> numbers(size);
  for (std::size_t i = 0; i < size; ++i) {
    numbers[i] = static_cast<T>(least + static_cast<long>(random() % (greatest - least + 1)));
  }
  return numbers;
}

/// Columns in which equal values are common, and whose sums are exact.
struct sample_columns {
  lanewise::device_array<int> numbers;
  lanewise::device_array<double> weights;
  lanewise::device_array<int> out;
  lanewise::device_array<double> more_out;
  std::ptrdiff_t size;

  explicit sample_columns(std::size_t count)
      : out(count + 1, 77), more_out(count + 1, 77), size(static_cast<std::ptrdiff_t>(count)) {
    std::mt19937_64 random(count);
    numbers = lanewise::device_array<int>(random_between<int>(count, -50, 50, random));
    weights = lanewise::device_array<double>(random_between<double>(count, -3, 3, random));
  }

  [[nodiscard]] auto rows() { return thrust::make_zip_iterator(numbers.begin(), weights.begin()); }
  [[nodiscard]] auto out_rows() { return thrust::make_zip_iterator(out.begin(), more_out.begin()); }

  [[nodiscard]] auto read() const {
    return std::tuple(numbers.to_host(), weights.to_host(), out.to_host(), more_out.to_host());
  }
};

/// `call(word, columns)` must return the same with both words, and leave the same in every column.
template <class Ours, class Thrusts, class Call>
void check_against_thrust(const char* form, Ours ours, Thrusts thrusts, Call call) {
  for (const std::size_t size : drop_in_sizes) {
    sample_columns found(size);
    sample_columns expected(size);
    static_assert(std::is_same_v<decltype(call(ours, found)), decltype(call(thrusts, expected))>);
    BOOST_TEST((call(ours, found) == call(thrusts, expected) && found.read() == expected.read()),
               form << " of " << size);
  }
}

}  // namespace support
