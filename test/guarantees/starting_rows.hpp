// The catalogue's starting contents as a formula, against which a result of any length is checked.
#pragma once

#include <thrust/count.h>
#include <thrust/iterator/counting_iterator.h>

#include <lanewise/thrust.hpp>

#include "guarantees/operands.hpp"

namespace guarantees {

/// Byte `i` of a column.
struct noise {
  std::size_t period_bytes;
  std::uint32_t seed;

  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::size_t i) const {
    const std::uint32_t mixed =
        (static_cast<std::uint32_t>(i % period_bytes) + seed * 40503) * 2654435761U;
    return static_cast<std::uint8_t>((mixed ^ mixed >> 15) * 2246822519U >> 24);
  }
};

inline constexpr std::uint32_t flags_seed = 1;
inline constexpr std::uint32_t counts_seed = 2;
inline constexpr std::uint32_t inputs_seed = 50;  ///< Added to those for the source.

template <class Predicate>
bool holds_for_all(lanewise::stream_ref stream, std::size_t count, Predicate holds) {
  const thrust::counting_iterator<std::size_t> place(0);
  return thrust::count_if(lanewise::exec_policy(stream), place, place + count, holds) ==
         static_cast<std::ptrdiff_t>(count);
}

template <class Origin>
struct is_starting_row {
  lanewise::soa_span<const std::uint8_t, const std::uint16_t> rows;
  Origin origin;
  std::size_t starting_size;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const {
    const std::size_t from = origin(i);
    const std::uint32_t seed = from < starting_size ? 0 : inputs_seed;
    const noise of_counts{2 * period, seed + counts_seed};
    return rows.first()[i] == noise{period, seed + flags_seed}(from) &&
           rows.second()[i] == of_counts(2 * from) + 256 * of_counts(2 * from + 1);
  }
};

template <class Origin>
bool operands::holds_rows(std::size_t count, Origin origin) const {
  const table& rows = std::get<target>(containers_);
  return rows.size() == count &&
         holds_for_all(rows.stream(), count, is_starting_row<Origin>{rows, origin, size_});
}

template <class Origin>
struct is_origin {
  lanewise::device_span<const std::uint64_t> positions;
  Origin origin;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const { return positions[i] == origin(i); }
};

template <class Origin>
bool operands::holds_positions(std::size_t count, Origin origin) const {
  const auto& all = std::get<positions>(containers_);
  return all.size() == count && holds_for_all(all.stream(), count, is_origin<Origin>{all, origin});
}

}  // namespace guarantees
