// What a tally adds up: values at any pitch, and an index for each.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

#include "tools/index_table.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A fixed-point cell's words have room for twice as many values, which leaves some for a carry.
inline constexpr std::size_t values_between_carries = std::size_t{1} << 29;

struct value_pairs {
  strided<const std::byte> values;
  position_list indices;
  index_table slots = {};               ///< If it has any, an index names the cell of its slot.
  const unsigned* hot_cells = nullptr;  ///< How many a `hot_cell_survey` finds.

  static value_pairs of(const range& values, const range& indices) {
    return {values.elements(), position_list::of(indices)};
  }

  /// Up to `count` pairs from `first`.
  [[nodiscard]] value_pairs part(std::size_t first, std::size_t count) const {
    return {{values[first], values.pitch},
            indices.part(first, lesser(count, indices.size - first)),
            slots,
            hot_cells};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_sparse() const { return slots.slot_count > 0; }

  /// With no survey, there may be one.
  [[nodiscard]] LANEWISE_DEVICE_INLINE unsigned hot_cell_count() const {
    return hot_cells != nullptr ? *hot_cells : 1;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t cell_for(std::size_t index) const {
    return is_sparse() ? slots.find(index).slot : index;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
