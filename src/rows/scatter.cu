// `scatter_from`. Where indices name a row twice, only the last of them is used.
//
// With `random_order` a scatter is a gather by the indices' inverse. A write to part of a sector
// makes memory read it first, so scattered reads are much the cheaper.
#include <array>
#include <lanewise/detail/abi/rows.hpp>

#include "core/call_frame.hpp"
#include "records/gather_plan.hpp"
#include "rows/repeats.hpp"
#include "rows/tuning.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Writes the entries of the inverse from `first` to before `end`.
struct inverse_writer {
  std::uint32_t* origins;
  std::size_t first;
  std::size_t end;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row, std::uint64_t index) const {
    if (first <= index && index < end) {
      origins[index] = static_cast<std::uint32_t>(row);
    }
  }
};

void launch_inversion(const call& caller, const position_list& indices, const range& origins) {
  const bool in_parts = origins.size <= tuning::most_inverse_parts * tuning::inverse_part_rows;
  const std::size_t part_rows = in_parts ? tuning::inverse_part_rows : origins.size;
  for (std::size_t first = 0; first < origins.size; first += part_rows) {
    const range part = origins.part(first, lesser(part_rows, origins.size - first));
    launch_fill(caller, {&part, 1}, std::array<const void*, 1>{&no_row});
    launch_map(
        caller, indices.size, indices,
        inverse_writer{reinterpret_cast<std::uint32_t*>(origins.data), first, first + part.size});
  }
}

/// Returns whether it did the work.
bool scatter_by_gathering(const call_frame& frame, list<const range> targets,
                          list<const range> sources, const position_list& indices) {
  const std::size_t size = targets[0].size;
  const auto plan = gather_plan::for_call(frame, targets, sources, indices.size);
  if (!plan || indices.size >= no_row || indices.size < size / 2) {
    return false;
  }
  const loan records = frame.try_borrow(plan->records());
  const loan origins = records ? frame.try_borrow({size, sizeof no_row}) : loan();
  if (!origins) {
    return false;
  }
  launch_inversion(frame.caller(), indices, origins.elements());
  plan->launch(frame.caller(), records.data(),
               {indexed::some_sources, position_list::of(origins.elements())});
  return true;
}

}  // namespace

void scatter(list<target> targets, list<const range> sources, const positions& indices,
             bool may_borrow) {
  constexpr const char* operation = "scatter_from";
  column_list inputs(sources);
  inputs.push_back(indices);
  require_equal_sizes(operation, inputs);
  const bool has_repeats = names_a_row_twice(operation, targets, inputs, indices);
  write_targets(operation, targets[0].where.stream, targets, targets[0].size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  const position_list rows = position_list::of(indices);
                  if (has_repeats) {
                    const last_mentions last(frame, indices, written[0].size);
                    launch_element_copy(frame.caller(), written, sources, last.rows().size,
                                        {indexed::both, last.rows()});
                  } else if (rows.size > 0 &&
                             !(may_borrow && scatter_by_gathering(frame, written, sources, rows))) {
                    launch_element_copy(frame.caller(), written, sources, rows.size,
                                        {indexed::target, rows});
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
