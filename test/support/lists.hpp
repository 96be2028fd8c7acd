// Ragged tables as the host sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "support/checks.hpp"

namespace support {

template <class T>
using host_lists = std::vector<std::vector<T>>;

/// One column of a table.
template <std::size_t Column = 0, class... Ts>
auto lists_of(const lanewise::ragged<Ts...>& table) {
  const std::vector<std::int64_t> offsets = table.offsets().to_host();
  const auto entries = table.entries().template column<Column>().to_host();
  BOOST_TEST_REQUIRE((offsets.size() == table.size() + 1 && offsets.front() == 0));
  BOOST_TEST_REQUIRE(offsets.back() == static_cast<std::int64_t>(table.entry_count()));
  host_lists<typename decltype(entries)::value_type> lists;
  for (std::size_t i = 0; i < table.size(); ++i) {
    lists.emplace_back(entries.begin() + offsets[i], entries.begin() + offsets[i + 1]);
  }
  return lists;
}

/// Mixes of lengths, on both sides of each team's and chunk's limit.
inline host_lists<int> mixes_of_lengths() {
  std::mt19937 random(5);
  host_lists<int> mixes{{},
                        {0},
                        {0, 0, 0},
                        {1},
                        {256},
                        {40000},
                        counting<int>(300),
                        {1023, 1024, 1025, 0, 2047, 2048, 2049, 1, 384, 385, 34000, 3},
                        std::vector(3000, 1),
                        std::vector(100, 75)};
  std::vector<int> mostly_empty(9000);
  std::vector<int> heavy_tailed(900);
  for (int& length : mostly_empty) {
    length = random() % 700 == 0 ? static_cast<int>(random() % 200) : 0;
  }
  for (int& length : heavy_tailed) {
    length = static_cast<int>(5000 / (random() % 2000 + 1));
  }
  mixes.insert(mixes.end(), {mostly_empty, heavy_tailed});
  return mixes;
}

/// Entry `k` of list `i` is `value_of(i, k)`, as each of `Ts`.
struct numbered_entries {
  lanewise::device_span<const int> lengths;

  static LANEWISE_HOST_DEVICE int value_of(std::size_t list, int place) {
    return static_cast<int>(list % 1000) * 100003 + place;
  }

  template <class... Ts>
  LANEWISE_HOST_DEVICE void operator()(std::size_t i, lanewise::list_writer<Ts...>& list) const {
    for (int place = 0; place < lengths[i]; ++place) {
      list.add(static_cast<Ts>(value_of(i, place))...);
    }
  }
};

template <class T>
host_lists<T> numbered_lists(const std::vector<int>& lengths) {
  host_lists<T> lists(lengths.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    for (int place = 0; place < lengths[i]; ++place) {
      lists[i].push_back(static_cast<T>(numbered_entries::value_of(i, place)));
    }
  }
  return lists;
}

template <class... Ts>
void write_numbered(lanewise::ragged<Ts...>& table, const std::vector<int>& lengths) {
  const lanewise::device_array<int> on_device(lengths);
  table.generate(lengths.size(), numbered_entries{on_device});
}

/// For a test that pins many values at once.
template <class T>
std::uint64_t digest_of(const std::vector<T>& values) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(values.data());
  return std::accumulate(
      bytes, bytes + values.size() * sizeof(T), std::uint64_t{0},
      [](std::uint64_t digest, unsigned byte) { return digest * 1000003 + byte; });
}

}  // namespace support
