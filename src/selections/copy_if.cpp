// The drop-in `copy_if`, whose output is taken to have room for the chosen rows.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/abi/selections.hpp>
#include <vector>

#include "row_sets/compaction.hpp"
#include "row_sets/counted_selection.hpp"
#include "selections/selection_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Whether an output would run into a source if all rows were chosen.
bool may_reach(list<const range> outputs, list<const range> sources) {
  return std::any_of(outputs.begin(), outputs.end(), [&](const range& output) {
    return std::any_of(sources.begin(), sources.end(), [&](const range& source) {
      const auto apart = reinterpret_cast<std::uintptr_t>(source.data) -
                         reinterpret_cast<std::uintptr_t>(output.data);
      return apart < source.size * output.element_bytes || -apart < source.bytes();
    });
  });
}

}  // namespace

std::size_t copy_rows_if(list<const range> outputs, list<const range> sources,
                         const selection& chosen) {
  constexpr const char* operation = "copy_if";
  std::vector<target> targets;
  for (const range& output : outputs) {
    targets.push_back({output.part(0, 0), nullptr});
  }
  return write_some_rows(operation, targets, sources, chosen, [&](const call_frame& frame) {
    const column_list written(outputs, 0, sources[0].size);
    const compaction packing{written, sources};
    counted_selection counted(frame, chosen, packing.scratch_bytes());
    if (may_reach(outputs, sources)) {  // Otherwise the launch need not wait for the count.
      const std::size_t count = counted.read_totals().chosen;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        targets[i].size = targets[i].data == sources[i].data ? sources[i].size : count;
      }
      require_disjoint(operation, targets, sources, overlap::same_range);
    }
    packing.launch(frame.caller(), counted.rows(), counted.extra());
    return counted.read_totals().chosen;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
