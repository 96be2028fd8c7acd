// Tables of random bytes between guards, which say where each of their rows came from.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "support/checks.hpp"
#include "support/guarded.hpp"

namespace support {

using row_list = std::vector<std::size_t>;

class guarded_table {
 public:
  /// Each column lies a different multiple of `offset` bytes past an aligned address.
  guarded_table(const row_list& element_bytes, std::size_t size, std::size_t offset,
                std::mt19937_64& random)
      : element_bytes_(element_bytes) {
    for (const std::size_t bytes : element_bytes) {
      start_.push_back(random_bytes(size * bytes, random));
      columns_.emplace_back(start_.back(), offset * start_.size());
    }
  }

  template <class... Ts>
  lanewise::soa_span<Ts...> as(lanewise::detail::type_list<Ts...> /*types*/) {
    return view_of<Ts...>(std::index_sequence_for<Ts...>{});
  }

  /// Whether row `places[i]` is row `origins[i]` of `source`'s start, and no other byte has
  /// changed.
  [[nodiscard]] bool holds(const guarded_table& source, const row_list& origins,
                           const row_list& places) const {
    return matches(start_, source, origins, places);
  }

  /// The same for the first rows.
  [[nodiscard]] bool holds(const guarded_table& source, const row_list& origins) const {
    return holds(source, origins, counting<std::size_t>(origins.size()));
  }

 private:
  template <class... Ts, std::size_t... Is>
  lanewise::soa_span<Ts...> view_of(std::index_sequence<Is...> /*all*/) {
    return lanewise::soa_span<Ts...>(columns_[Is].as<Ts>()...);
  }

  [[nodiscard]] bool matches(std::vector<byte_string> expected, const guarded_table& source,
                             const row_list& origins, const row_list& places) const {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const std::size_t bytes = element_bytes_[c];
      for (std::size_t i = 0; i < origins.size(); ++i) {
        std::memcpy(&expected[c][places[i] * bytes], &source.start_[c][origins[i] * bytes], bytes);
      }
      if (!columns_[c].holds(expected[c])) {
        return false;
      }
    }
    return true;
  }

  row_list element_bytes_;
  std::vector<byte_string> start_;
  std::deque<guarded> columns_;
};

/// One case of a property test.
struct table_case {
  row_list element_bytes;
  std::size_t size;
  std::size_t offset;
  std::mt19937_64* random;

  [[nodiscard]] guarded_table make(std::size_t rows) const {
    return {element_bytes, rows, offset, *random};
  }
};

/// Sizes around the edges of masks, tiles and groups, at each alignment in turn.
inline void for_each_case(const row_list& element_bytes,
                          const std::function<void(const table_case&)>& check) {
  constexpr std::size_t most_bytes = 300'000;
  const std::size_t row_bytes =
      std::accumulate(element_bytes.begin(), element_bytes.end(), std::size_t{0});
  std::mt19937_64 random(row_bytes);
  for (const std::size_t size : {0, 1, 2, 7, 64, 65, 1000, 2048, 4097, 16384, 16385, 35001}) {
    const std::size_t offset = std::array<std::size_t, 5>{0, 0, 8, 4, 1}[random() % 5];
    if (size * row_bytes <= most_bytes && takes_next_case()) {
      BOOST_TEST_CONTEXT(size << " rows of " << row_bytes << " bytes, at offset " << offset) {
        check({element_bytes, size, offset, &random});
      }
    }
  }
}

template <std::size_t... Bytes, class Check>
void for_each_case_of(Check check) {
  for_each_case({Bytes...}, [&](const table_case& each) {
    check(each, lanewise::detail::type_list<blob<Bytes>...>{});
  });
}

/// Calls `check(case, types)` for single columns up to larger than a tile, and for tables up to
/// wider than a launch.
template <class Check>
void for_each_table(Check check) {
  for_each_case_of<1>(check);
  for_each_case_of<2>(check);
  for_each_case_of<3>(check);
  for_each_case_of<8>(check);
  for_each_case_of<12>(check);
  for_each_case_of<300>(check);
  for_each_case_of<40000>(check);
  for_each_case_of<1, 4, 16>(check);
  for_each_case_of<4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 2>(check);
}

/// Rows that tell where they started: the number, and a half more.
using numbered = lanewise::soa<int, double>;

inline numbered numbered_rows(std::size_t size, lanewise::memory_resource* resource = nullptr) {
  return {lanewise::device_array<int>(counting<int>(size), {}, resource),
          lanewise::device_array<double>(counting(size, 0.5), {}, resource)};
}

inline bool has_rows(lanewise::soa_span<const int, const double> rows,
                     const std::vector<int>& origins) {
  std::vector<double> halves(origins.begin(), origins.end());
  for (double& each : halves) {
    each += 0.5;
  }
  return holds(rows.first(), origins) && holds(rows.second(), halves);
}

}  // namespace support
