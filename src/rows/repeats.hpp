// Finds the indices that name a row twice, for the calls that write where indices say.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// As `require_indices`, for the rows of `targets`. Returns whether one of them is named twice.
bool names_a_row_twice(const char* operation, list<const target> targets, list<const range> inputs,
                       const positions& indices);

/// Each row that `indices` names, once, with the position of the last index that names it.
class last_mentions {
 public:
  /// The indices lie below `size`. Waits.
  last_mentions(const call_frame& frame, const positions& indices, std::size_t size);

  /// The positions follow these in memory, as `indexed::both` wants.
  [[nodiscard]] position_list rows() const { return {lists_.data(), count_, true}; }
  [[nodiscard]] position_list sources() const { return rows().part(count_, count_); }

 private:
  loan lists_;
  std::size_t count_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
