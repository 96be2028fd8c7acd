// The rows that some indices name, for finding those that are named twice.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <optional>

#include "core/call_frame.hpp"
#include "tools/index_table.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A set of rows in scratch. It has a bit for each row, or a table if that is smaller. The indices
/// that it is given must be ready on the call's stream.
class named_rows {
 public:
  /// Empty, with room for `count` of the rows below `size`.
  named_rows(const call_frame& frame, std::size_t count, std::size_t size);

  /// Adds them all, and waits. Returns the greatest that was in the set already. One that is not
  /// below the size counts as that, too.
  [[nodiscard]] std::optional<std::uint64_t> add(const range& indices) const {
    return look_up(indices, true);
  }

  /// Waits for the greatest of them that is in the set.
  [[nodiscard]] std::optional<std::uint64_t> find(const range& indices) const {
    return look_up(indices, false);
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> look_up(range indices, bool adds) const;

  call caller_;
  std::size_t size_;
  loan words_;
  std::uint32_t* bits_ = nullptr;
  index_table table_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
