// Makes an `entry_index`.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/ragged.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The table's entries or, in a graph, as many as it has room for.
std::size_t entries_to_index(const call& caller, const list_source& lists);

/// It borrows first, so that a caller can have all its scratch before it writes the offsets.
class entry_indexer {
 public:
  /// For one entry or more.
  entry_indexer(const call_frame& frame, std::size_t entry_count, std::size_t stretch_size);

  /// The index lasts as long as this does.
  [[nodiscard]] entry_index launch(const range& offsets) const;

 private:
  call caller_;
  std::size_t stretch_size_;
  loan first_lists_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
