// The compiled side of ragged tables. A table's columns are its offsets, and then those of its
// entries. One with no lists may have no offsets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A list of more entries is long, and is folded in chunks of so many. This fixes the order of the
/// operations, and so the bits of sums.
inline constexpr int list_chunk_entries = 1024;

/// What a warp takes where each entry is a job of its own.
inline constexpr int stretch_entries = 256;

/// A table that gets new lists.
struct list_target {
  list<target> columns;
  bool& has_long_list;
};

/// A table whose lists stay as they are.
struct list_source {
  list<const range> columns;
  const buffer& entries;  ///< Their first column.
  bool has_long_list;
};

/// The entries of a table, cut into equal stretches. In a graph there are enough for its capacity,
/// so that a replay is right for new lists too.
struct entry_index {
  const std::int64_t* offsets = nullptr;
  std::size_t list_count = 0;
  std::size_t stretch_count = 0;

  /// The list that holds the first entry of each stretch, and then the one that holds the last
  /// entry.
  const std::size_t* first_lists = nullptr;

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t entry_count() const {
    return offsets[list_count];
  }
};

/// The one offset of a table with no lists.
range lone_offset(const stream_on_device& where);

/// `run(caller, results, columns)` launches the user's function for each list. With no columns the
/// results get the lengths, and otherwise whether a list came out at another length.
void generate_lists(const list_target& lists, std::size_t count,
                    callback<const call&, const range&, list<const range>> run);

void gather_lists(const list_target& lists, list<const range> source, const positions& indices);

void for_each_entry(const list_source& lists, callback<const call&, const entry_index&> launch);

struct list_job {
  const std::int64_t* offsets;
  std::size_t list_count;
  std::size_t mean_length;
  std::byte* results;

  // If a list is long, the entries are cut into stretches as long as a chunk. Each has a total, and
  // a counter that starts at zero.
  entry_index chunks = {};
  std::byte* partials = nullptr;
  unsigned* arrivals = nullptr;
};

void reduce_lists(target results, const list_source& lists,
                  callback<const call&, const list_job&> launch);

/// The number of lists that have these offsets.
inline std::size_t list_count_of(const range& offsets) {
  return offsets.size > 0 ? offsets.size - 1 : 0;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
