// Turns counts into the offsets at which they start.
#pragma once

#include <cstdint>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/scalar.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct count_survey {
  uint128 total;
  std::uint64_t first_above;  ///< Where a count first passes the limit, or the number of counts.
};

/// It has two steps, so that a caller can refuse the counts before anything is written.
class count_scan {
 public:
  /// Launches the sum of the counts, which are integers.
  count_scan(const call_frame& frame, const range& counts, scalar_type type);

  /// The same, and waits to give it to `found`. A negative count is compared as a large one.
  count_scan(const call_frame& frame, const range& counts, scalar_type type, std::uint64_t limit,
             count_survey& found);

  /// `offsets` are integers too, and have room for the total after the last.
  void launch_offsets(const range& offsets) const;

 private:
  void launch_totals(const call_frame& frame, std::uint64_t limit, count_survey* result);

  call caller_;
  range counts_;
  scalar_type type_;
  loan totals_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
