// The fixture of the MPI tests. Its random numbers are the same on every rank.
#pragma once

#include <cstdint>
#include <lanewise/mpi.hpp>
#include <random>
#include <utility>
#include <vector>

#include "support/checks.hpp"

namespace support {

struct world {
  MPI_Comm comm = MPI_COMM_WORLD;
  int rank = 0;
  int ranks = 0;
  std::mt19937_64 random{16};

  world() {
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
  }

  [[nodiscard]] bool is_last() const { return rank == ranks - 1; }
  [[nodiscard]] int next_rank() const { return (rank + 1) % ranks; }
  [[nodiscard]] int previous_rank() const { return (rank + ranks - 1) % ranks; }

  /// This rank's `[begin, end)` of an uneven split, in which many ranks get nothing.
  std::pair<std::size_t, std::size_t> split(std::size_t size) {
    std::vector<std::size_t> cuts{0, size};
    while (cuts.size() <= static_cast<std::size_t>(ranks)) {
      cuts.push_back(random() % 3 == 0 ? cuts[random() % cuts.size()] : random() % (size + 1));
    }
    std::sort(cuts.begin(), cuts.end());
    return {cuts[rank], cuts[rank + 1]};
  }

  template <class T>
  static std::vector<T> part(const std::vector<T>& all, std::pair<std::size_t, std::size_t> own) {
    return {all.data() + own.first, all.data() + own.second};
  }

  template <class T>
  lanewise::device_array<T> scatter(const std::vector<T>& all) {
    return lanewise::device_array<T>(part(all, split(all.size())));
  }

  /// Whether every rank has these bits.
  template <class T>
  [[nodiscard]] bool is_everywhere(const T& own) const {
    T first = own;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm);
    return same_bits(first, own);
  }
};

using id_list = std::vector<std::int64_t>;

/// Rows that are known by their first column. They have 23 bytes, so that few lie aligned.
using numbered_table = lanewise::soa<std::int64_t, blob<3>, double, std::int32_t>;

template <class T>
std::vector<T> elements_for(const id_list& ids) {
  std::vector<T> elements(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if constexpr (std::is_arithmetic_v<T>) {
      elements[i] = static_cast<T>(ids[i]);
    } else {
      std::iota(elements[i].begin(), elements[i].end(), ids[i] * 7 + ids[i] / 256);
    }
  }
  return elements;
}

template <class... Ts>
void write_rows(lanewise::soa<Ts...>& table, const id_list& ids) {
  table.copy_from(lanewise::soa<Ts...>(lanewise::device_array<Ts>(elements_for<Ts>(ids))...));
}

template <class View, std::size_t... Is>
bool holds_rows(const View& table, const id_list& ids, std::index_sequence<Is...> /*all*/) {
  const auto is_right = [&](auto column) {
    return holds(column, elements_for<typename decltype(column)::value_type>(ids));
  };
  return (is_right(table.template column<Is>()) && ...);
}

template <class... Ts>
bool holds_rows(const lanewise::soa<Ts...>& table, const id_list& ids) {
  return holds_rows(table.view(), ids, std::index_sequence_for<Ts...>{});
}

}  // namespace support
