// Running sums: of counts, which gives the offsets at which they start, or of any numbers.
#pragma once

#include <cstdint>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/scalar.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Total>
struct run_survey {
  Total total;
  std::uint64_t first_above;  ///< Where a count first passes the limit, or the number of counts.
};

using count_survey = run_survey<uint128>;

/// The sums up to and with each of one number or more. They may take the numbers' place. For
/// `float` and `double`, the length alone fixes the order of the additions.
void launch_running_sums(const call_frame& frame, const range& sums, scalar_type type,
                         const range& numbers, scalar_type number_type);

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
  call caller_;
  range counts_;
  scalar_type type_;
  loan totals_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
