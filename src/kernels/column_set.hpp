// The columns that one launch interleaves or deinterleaves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/tuning.hpp>
#include <type_traits>

#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The part of a tile that each of `count` columns gets, in whole lines.
constexpr int column_tile_bytes(int count) {
  return tuning::move_tile_bytes / tuning::line_bytes / count * tuning::line_bytes;
}

/// A pair has kernels of its own, which find an element's column without a division or a table.
template <class Byte, bool IsPair>
struct column_set {
  static constexpr bool is_pair = IsPair;
  static constexpr int capacity = IsPair ? 2 : max_interleaved_columns;

  std::conditional_t<IsPair, fixed_divisor<2>, divisor> count;
  Byte* addresses[capacity] = {};

  explicit column_set(list<Byte* const> columns)
      : count(divisor(static_cast<int>(columns.size()))) {
    std::copy_n(columns.begin(), count.value(), addresses);
  }
};

/// Calls `use(column_set, shape)` for two or more columns and the array of their `rows`.
template <class Byte, class Use>
void with_column_set(list<Byte* const> columns, const std::byte* rows, std::size_t element_bytes,
                     Use use) {
  alignment_bits addresses(rows);
  for (const std::byte* column : columns) {
    addresses.add(column);
  }
  any_shape(element_bytes, addresses).visit([&](auto shape) {
    if (columns.size() == 2) {
      use(column_set<Byte, true>(columns), shape);
    } else {
      use(column_set<Byte, false>(columns), shape);
    }
  });
}

/// Whether the tile kernels apply. If not, the columns are copied one by one.
inline bool shares_tiles(std::size_t column_count, std::size_t element_bytes) {
  return column_count > 1 &&
         element_bytes <=
             static_cast<std::size_t>(column_tile_bytes(static_cast<int>(column_count)));
}

inline void copy_column(const call& caller, std::byte* destination, std::size_t destination_pitch,
                        const std::byte* source, std::size_t source_pitch, extent column) {
  if (destination_pitch == source_pitch) {  // It is the only one.
    launch_copy(caller, destination, source, column.size * column.element_bytes);
  } else {
    launch_strided_copy(caller, {destination, static_cast<std::ptrdiff_t>(destination_pitch)},
                        {source, static_cast<std::ptrdiff_t>(source_pitch)}, column);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
