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
  std::uint64_t first_negative;  ///< Or the number of counts.
};

/// It has two steps, so that a caller can refuse the counts before anything is written.
class count_scan {
 public:
  /// Launches the sum of the counts, which are integers. `result` gets it, unless it is null.
  count_scan(const call_frame& frame, const range& counts, scalar_type type,
             count_survey* result = nullptr);

  /// `offsets` are integers too, and have room for the total after the last.
  void launch_offsets(const range& offsets) const;

 private:
  call caller_;
  range counts_;
  scalar_type type_;
  loan totals_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
