// Gathers: straight from the columns or, for scattered indices, by way of records. A scattered read
// costs a whole sector or two, so one for a row is cheaper than one for each of its elements.
#include <algorithm>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/tuning.hpp>
#include <new>
#include <numeric>
#include <optional>
#include <vector>

#include "kernels/kernels.hpp"
#include "operation.hpp"
#include "position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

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
    std::vector<std::size_t> order(sources.size());
    std::iota(order.begin(), order.end(), 0);
    const auto alignment_of = [&](std::size_t i) {
      return std::gcd(sources[i].element_bytes, sizeof(std::uint64_t));
    };
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return alignment_of(a) > alignment_of(b); });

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

  /// Whether the scattered reads that it saves outweigh writing and reading all the records.
  [[nodiscard]] bool pays(std::size_t index_count) const {
    if (offsets.size() < 2) {
      return false;
    }
    const std::size_t bytes = packed_sources[0].size * record_bytes;
    const std::size_t read_bytes = bytes > tuning::gather_cached_bytes
                                       ? tuning::scattered_read_bytes
                                       : tuning::cached_read_bytes;
    return index_count * (offsets.size() - 1) * read_bytes > 2 * bytes;
  }
};

bool is_small(list<const range> table) {
  return bytes_of(table) <
         std::min(tuning::gather_by_records_from_bytes, tuning::gather_cached_bytes);
}

/// Nothing if there is no room, or if a graph is being captured, which could not keep it.
std::optional<buffer> borrow(const operation_scope& scope, const target& on_behalf_of,
                             extent records) {
  if (is_capturing(scope.caller()) || has_pending_error()) {  // A refusal would replace the error.
    return std::nullopt;
  }
  memory_resource* const resource =
      on_behalf_of.owner != nullptr ? on_behalf_of.owner->resource() : nullptr;
  try {
    return buffer(records.element_bytes, 1, {scope.caller().stream, scope.device()}, resource)
        .with_capacity(scope.caller().operation, records.size);
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

/// Returns whether it did the work.
bool gather_by_records(const operation_scope& scope, const target& first, const gather_plan& plan,
                       const selection& rows) {
  if (!plan.pays(rows.indices.size)) {
    return false;
  }
  const std::size_t source_size = plan.packed_sources[0].size;
  const std::optional<buffer> scratch = borrow(scope, first, {source_size, plan.record_bytes});
  if (!scratch) {
    return false;
  }
  std::byte* const records = scratch->elements().data;
  const record_layout layout{plan.record_bytes, plan.offsets};
  launch_conversion(scope.caller(), direction::to_records,
                    {records, layout, plan.packed_sources, source_size});
  launch_conversion(scope.caller(), direction::to_columns,
                    {records, layout, plan.packed_targets, rows.indices.size, rows});
  launch_element_copy(scope.caller(), plan.direct_targets, plan.direct_sources, rows.indices.size,
                      rows);
  return true;
}

}  // namespace

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow) {
  constexpr const char* operation = "gather_from";
  column_list inputs(sources);
  inputs.push_back(indices);
  require_indices(operation, targets, inputs, indices, sources[0].size);
  overwrite(operation, targets[0].home.stream, targets, indices.size, inputs, overlap::none,
            [&](const operation_scope& scope, list<const range> written) {
              const selection rows{indexed::source, position_list::of(indices)};
              if (!may_borrow || is_small(sources) ||
                  !gather_by_records(scope, targets[0], {written, sources}, rows)) {
                launch_element_copy(scope.caller(), written, sources, indices.size, rows);
              }
            });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
