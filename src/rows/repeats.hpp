// Finds the indices that name a row twice, for the calls that write where indices say.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/range.hpp>
#include <optional>

#include "backend/scratch.hpp"
#include "core/call_frame.hpp"
#include "rows/index_table.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A set of rows in scratch. It has a bit for each row, or a table if that is smaller. The indices
/// that it is given must be ready on the call's stream.
class named_rows {
 public:
  /// Empty, with room for `count` of the rows below `size`.
  named_rows(const call& caller, std::size_t count, std::size_t size);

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
  scratch_lease lease_;
  std::uint32_t* bits_ = nullptr;
  index_table table_;
};

/// As `require_indices`, for the rows of `targets`. Returns whether one of them is named twice.
bool names_a_row_twice(const char* operation, list<const target> targets, list<const range> inputs,
                       const positions& indices);

/// Each row that `indices` names, once, with the position of the last index that names it.
class last_mentions {
 public:
  /// Waits.
  last_mentions(const call_frame& frame, const target& destination, const positions& indices);

  /// The positions follow these in memory, as `indexed::both` wants.
  [[nodiscard]] position_list rows() const { return {lists_.elements().data, count_, true}; }
  [[nodiscard]] position_list sources() const { return rows().part(count_, count_); }

 private:
  buffer lists_{sizeof(std::uint64_t), 1, {}, nullptr};
  std::size_t count_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
