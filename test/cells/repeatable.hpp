// What the tests of sums by cell share.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

#include "support/checks.hpp"
#include "support/guarded.hpp"
#include "support/numbers.hpp"
#include "support/thread_counts.hpp"

namespace support {

using floating_types = std::tuple<float, double>;

template <class T>
bool has_bits(const lanewise::device_array<T>& found, const std::vector<T>& expected) {
  const std::vector<T> on_host = found.to_host();
  return std::equal(on_host.begin(), on_host.end(), expected.begin(), expected.end(), same_bits<T>);
}

/// One number for all the bits of a result, to pin it.
template <class T>
std::uint64_t digest(const lanewise::device_array<T>& numbers) {
  std::uint64_t hash = 0;
  for (const std::byte byte : bytes_of(numbers.to_host())) {
    hash = (hash ^ static_cast<std::uint64_t>(byte)) * 1099511628211;
  }
  return hash;
}

/// Values, and the cells that they go to.
template <class T>
struct pair_list {
  std::vector<T> values;
  std::vector<int> cells;

  /// Each cell is drawn for a run of up to `longest_run` values.
  pair_list(std::vector<T> numbers, std::size_t cell_count, std::size_t longest_run,
            std::mt19937_64& random)
      : values(std::move(numbers)) {
    while (cells.size() < values.size()) {
      const auto cell = static_cast<int>(random() % cell_count);
      cells.resize(std::min(values.size(), cells.size() + 1 + random() % longest_run), cell);
    }
  }

  void shuffle(std::mt19937_64& random) {
    for (std::size_t i = 1; i < values.size(); ++i) {
      const std::size_t other = random() % (i + 1);
      std::swap(values[i], values[other]);
      std::swap(cells[i], cells[other]);
    }
  }
};

/// The quantum that the manual promises for numbers up to `largest`.
template <class T>
T quantum_up_to(T largest) {
  const int exponent =
      largest == 0 ? least_exponent<T> : std::ilogb(largest) + 1 - 8 * int{sizeof(T)};
  return std::ldexp(T{1}, std::max(exponent, least_exponent<T>));
}

/// The nearest multiple, ties to even. IEEE's remainder is exact.
template <class T>
T nearest_multiple(T value, T quantum) {
  return value - std::remainder(value, quantum);
}

}  // namespace support
