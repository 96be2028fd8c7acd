// Moves of rows within their own columns.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Moves `count` rows of some columns from row `from` to row `to`.
struct slide {
  list<const range> columns;
  std::size_t to;
  std::size_t from;
  std::size_t count;

  [[nodiscard]] std::size_t scratch_bytes() const;
  void launch(const call& caller, std::byte* scratch) const;
};

/// Makes row `middle` the first, with scratch of at most `most_bytes`.
void launch_rotation(const call_frame& frame, list<const range> columns, std::size_t middle,
                     std::size_t most_bytes);

}  // namespace detail
LANEWISE_END_NAMESPACE
