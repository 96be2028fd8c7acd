// A gather by way of records. A scattered read costs a whole sector or two, so one for a row is
// cheaper than one for each of its elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "core/call_frame.hpp"
#include "core/column_list.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The columns' numbers, the best aligned first. In that order they can lie end to end.
inline std::vector<std::size_t> by_alignment(list<const range> columns) {
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  const auto alignment_of = [&](std::size_t i) {
    return std::gcd(columns[i].element_bytes, sizeof(std::uint64_t));
  };
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return alignment_of(a) > alignment_of(b); });
  return order;
}

/// The columns that go by way of records, and the others.
struct gather_plan {
  column_list packed_targets;
  column_list packed_sources;
  std::vector<std::size_t> offsets;
  std::size_t record_bytes = 0;
  column_list direct_targets;
  column_list direct_sources;

  /// The records have no padding, so they take no more than the source. The best aligned members
  /// come first, and the last few are left out if they would spoil the next record's alignment.
  gather_plan(list<const range> targets, list<const range> sources) {
    const std::vector<std::size_t> order = by_alignment(sources);
    std::size_t end = 0;
    std::size_t packed_count = 0;
    for (std::size_t i = 0; i < lesser<std::size_t>(order.size(), max_interleaved_columns); ++i) {
      offsets.push_back(end);
      end += sources[order[i]].element_bytes;
      if (end % sizeof(std::uint32_t) == 0) {
        packed_count = i + 1;
        record_bytes = end;
      }
    }
    offsets.resize(packed_count);
    for (std::size_t i = 0; i < order.size(); ++i) {
      (i < packed_count ? packed_targets : direct_targets).push_back(targets[order[i]]);
      (i < packed_count ? packed_sources : direct_sources).push_back(sources[order[i]]);
    }
  }

  /// A plan, if the scattered reads that it saves outweigh writing and reading all the records.
  static std::optional<gather_plan> if_it_pays(list<const range> targets, list<const range> sources,
                                               std::size_t index_count) {
    if (bytes_of(sources) < tuning::gather_by_records_from_bytes) {
      return std::nullopt;
    }
    gather_plan plan(targets, sources);
    const std::size_t bytes = sources[0].size * plan.record_bytes;
    const std::size_t read_bytes = bytes > tuning::gather_cached_bytes
                                       ? tuning::scattered_read_bytes
                                       : tuning::cached_read_bytes;
    const bool pays =
        plan.offsets.size() > 1 && index_count * (plan.offsets.size() - 1) * read_bytes > 2 * bytes;
    return pays ? std::optional(std::move(plan)) : std::nullopt;
  }

  /// The same within a call. A graph must get the same nodes at any length, so it gets no plan.
  static std::optional<gather_plan> for_call(const call_frame& frame, list<const range> targets,
                                             list<const range> sources, std::size_t index_count) {
    std::optional<gather_plan> plan = if_it_pays(targets, sources, index_count);
    return plan && !is_capturing(frame.caller()) ? std::move(plan) : std::nullopt;
  }

  [[nodiscard]] extent records() const { return {packed_sources[0].size, record_bytes}; }

  /// `scratch` has room for `records()`. A target may be its own source.
  void launch_packed(const call& caller, std::byte* scratch, const indexing& rows) const {
    const record_layout layout{record_bytes, offsets};
    launch_conversion(caller, direction::to_records,
                      {scratch, layout, packed_sources, records().size});
    launch_conversion(caller, direction::to_columns,
                      {scratch, layout, packed_targets, rows.indices.size, rows});
  }

  void launch(const call& caller, std::byte* scratch, const indexing& rows) const {
    launch_packed(caller, scratch, rows);
    launch_element_copy(caller, direct_targets, direct_sources, rows.indices.size, rows);
  }
};

/// Row `i` of the targets becomes row `indices[i]` of the sources. If it `may_borrow`, the rows go
/// by way of records where that pays and there is room.
inline void gather_rows(const call_frame& frame, list<const range> targets,
                        list<const range> sources, const position_list& indices, bool may_borrow) {
  const indexing rows{indexed::source, indices};
  const auto plan =
      may_borrow ? gather_plan::for_call(frame, targets, sources, indices.size) : std::nullopt;
  const loan records = plan ? frame.try_borrow(plan->records()) : loan();
  if (plan && records) {
    plan->launch(frame.caller(), records.data(), rows);
  } else {
    launch_element_copy(frame.caller(), targets, sources, indices.size, rows);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
