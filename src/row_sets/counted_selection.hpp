// Turns a selection into a `row_set`, and tells the host how many it has.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/selection.hpp>
#include <optional>

#include "core/call_frame.hpp"
#include "core/host_result.hpp"
#include "row_sets/row_set.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class counted_selection {
 public:
  struct totals {
    std::uint64_t chosen;
    std::uint64_t holes;  ///< The chosen rows among the first `size - chosen`.
  };

  /// Launches the count of one row or more. It borrows `extra_bytes` more, for the caller.
  counted_selection(const call_frame& frame, const selection& chosen, std::size_t extra_bytes = 0);

  [[nodiscard]] const row_set& rows() const noexcept { return rows_; }
  [[nodiscard]] std::byte* extra() const noexcept { return extra_; }

  /// Waits for them, but not for what has been launched since.
  totals read_totals();

 private:
  loan room_;
  host_result result_;
  std::optional<totals> found_;
  row_set rows_;
  std::byte* extra_ = nullptr;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
