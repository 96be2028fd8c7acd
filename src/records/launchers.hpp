// The kernels between columns and records, under the rules of movement/launchers.hpp.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/records.hpp>

#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Whether the pair kernel takes these columns: two, of one size that a tile holds.
bool is_pair(list<const range> columns, std::size_t row_bytes);

/// `columns` holds every target's first column, and then every target's second.
void launch_interleave_pairs(const call& caller, list<const range> targets,
                             list<const range> columns);

enum class direction : unsigned char { to_records, to_columns };

constexpr bool reads_indexed_records(direction way, indexed side) {
  return way == direction::to_columns && indexes_source(side);
}

/// `size` rows on their way between columns and records. Records are never an indexed target,
/// and only one side is indexed.
struct conversion {
  std::byte* records;
  record_layout layout;
  list<const range> columns;
  std::size_t size;
  indexing rows = {};

  [[nodiscard]] bool has_padding() const {
    std::size_t used_bytes = 0;
    for (const range& column : columns) {
      used_bytes += column.element_bytes;
    }
    return used_bytes < layout.bytes;
  }
};

/// Takes any conversion, and calls one of the next two where it can.
void launch_conversion(const call& caller, direction way, const conversion& job);
void launch_interleave(const call& caller, direction way, const conversion& job);
void launch_pack(const call& caller, direction way, const conversion& job);

}  // namespace detail
LANEWISE_END_NAMESPACE
