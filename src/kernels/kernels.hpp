// The kernels that move bytes or check positions. Each call enqueues and returns; its arguments are
// already checked, and nothing is empty. Lists of columns go in one launch, up to
// `tuning::columns_per_launch`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/range.hpp>
#include <lanewise/detail/reduce_job.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Indices or offsets as a kernel reads them. None is negative, so only their width matters.
struct position_list {
  const void* data = nullptr;
  std::size_t size = 0;
  bool is_wide = false;

  static position_list of(const range& column) {
    return {column.data, column.size, column.element_bytes == sizeof(std::uint64_t)};
  }

  LANEWISE_DEVICE std::size_t operator[](std::size_t i) const {
    return is_wide ? static_cast<const std::uint64_t*>(data)[i]
                   : static_cast<const std::uint32_t*>(data)[i];
  }
};

/// Which side of a copy is reached through indices. The other is read or written in order.
enum class indexed : unsigned char { neither, source, target };

struct selection {
  indexed side = indexed::neither;
  position_list indices;
};

/// `values[i]` is one element in host memory, and is free for reuse on return. Takes any pitch.
void launch_fill(const call& caller, list<const range> targets, list<const void* const> values);

// These take contiguous columns. A source may be its own target.
void launch_copy(const call& caller, list<const range> targets, list<const range> sources);
void launch_reverse(const call& caller, list<const range> targets, list<const range> sources);

/// Copies `size` elements of each column, at any pitch.
void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const selection& rows = {});

// These move elements that are too large for a tile to hold several.
void launch_run_copy(const call& caller, strided<std::byte> destination,
                     strided<const std::byte> source, extent runs);
void launch_run_swap(const call& caller, strided<std::byte> a, strided<std::byte> b, extent runs);

void launch_reverse_rows(const call& caller, list<const range> columns, std::size_t width);
void launch_reverse_segments(const call& caller, list<const range> columns, position_list offsets);

/// Whether the pair kernel takes these columns: two, of one size that a tile holds.
bool is_pair(list<const range> columns, std::size_t row_bytes);

/// `columns` holds every target's first column, and then every target's second.
void launch_interleave_pairs(const call& caller, list<const range> targets,
                             list<const range> columns);

enum class direction : unsigned char { to_records, to_columns };

/// `size` rows on their way between columns and records. Records are never an indexed target.
struct conversion {
  std::byte* records;
  record_layout layout;
  list<const range> columns;
  std::size_t size;
  selection rows = {};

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

/// What the next two write, as a `std::uint64_t`, if they find nothing.
inline constexpr std::uint64_t nowhere = UINT64_MAX;

/// Finds the first position that is `limit` or more, taking it as unsigned.
void launch_find_beyond(const call& caller, const reduce_job& job, std::uint64_t limit);

/// Finds the first row in which the second input is less than the first.
void launch_find_fall(const call& caller, const reduce_job& job);

}  // namespace detail
LANEWISE_END_NAMESPACE
