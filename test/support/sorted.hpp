// What a sort should give, by the standard library.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "support/guarded_table.hpp"

namespace support {

inline row_list stable_order(std::size_t size,
                             const std::function<bool(std::size_t, std::size_t)>& is_before) {
  row_list rows = counting<std::size_t>(size);
  std::stable_sort(rows.begin(), rows.end(), is_before);
  return rows;
}

/// -0 before +0, and NaNs last.
template <class Key>
row_list order_of(const std::vector<Key>& keys) {
  return stable_order(keys.size(), [&](std::size_t a, std::size_t b) {
    const Key first = keys[a];
    const Key second = keys[b];
    return first < second || (std::isnan(second) && !std::isnan(first)) ||
           (first == second && std::signbit(first) && !std::signbit(second));
  });
}

inline std::vector<int> random_keys(std::size_t size, std::size_t bin_count,
                                    std::mt19937_64& random) {
  std::vector<int> keys(size);
  std::generate(keys.begin(), keys.end(), [&] { return static_cast<int>(random() % bin_count); });
  return keys;
}

inline row_list starts_of(const std::vector<int>& keys, std::size_t bin_count) {
  row_list starts(bin_count + 1);
  for (const int key : keys) {
    ++starts[key + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// As `order_of`, and quick for long lists.
inline row_list order_in_bins(const std::vector<int>& keys, std::size_t bin_count) {
  row_list next = starts_of(keys, bin_count);
  row_list order(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    order[next[keys[row]]++] = row;
  }
  return order;
}

}  // namespace support
