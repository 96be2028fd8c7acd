// `scan_from`, and `offsets_from`, which is the same scan with a check that its total fits.
#include <cstdint>
#include <lanewise/detail/abi/cells.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "tools/scan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void require_fit(const char* operation, const count_survey& found, const positions& counts,
                 scalar_type type) {
  if (found.first_above < counts.size) {
    fail<std::invalid_argument>(operation, "the count ",
                                value_at(operation, counts, found.first_above), " at position ",
                                found.first_above, " is negative");
  }
  const bool is_signed = type.kind == scalar_kind::signed_integer;
  if (found.total >> (8 * type.bytes - (is_signed ? 1 : 0)) != 0) {
    fail<std::length_error>(operation, "the total", found.total > UINT64_MAX ? ", over " : ", ",
                            static_cast<std::uint64_t>(lesser<uint128>(found.total, UINT64_MAX)),
                            ", does not fit the target's ", is_signed ? "signed" : "unsigned",
                            " integers of ", 8 * type.bytes, " bits");
  }
}

}  // namespace

void running_sums(target sums, scalar_type type, const range& numbers, scalar_type number_type) {
  write_targets("scan_from", sums.where.stream, {&sums, 1}, numbers.size, {&numbers, 1},
                overlap::same_range, [&](const call_frame& frame, list<const range> written) {
                  launch_running_sums(frame, written[0], type, numbers, number_type);
                });
}

void offsets_from_counts(target offsets, scalar_type type, const positions& counts,
                         scalar_type count_type) {
  constexpr const char* operation = "offsets_from";
  const auto check_and_scan = [&](const call_frame& frame, list<const range> written) {
    if (!counts.is_checked) {
      count_scan(frame, counts, count_type).launch_offsets(written[0]);
      return;
    }
    frame.require_can_wait();
    count_survey found{};
    const count_scan scan(frame, counts, count_type, counts.is_signed ? INT64_MAX : UINT64_MAX,
                          found);
    require_fit(operation, found, counts, type);
    scan.launch_offsets(written[0]);
  };
  write_targets(operation, offsets.where.stream, {&offsets, 1}, counts.size + 1, {&counts, 1},
                overlap::none, check_and_scan);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
