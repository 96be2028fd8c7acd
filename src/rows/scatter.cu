// `scatter_from` and `unpack_from`. Where indices name a row twice, only the last of them is used.
//
// With `random_order` a scatter is a gather by the indices' inverse. A write to part of a sector
// makes memory read it first, so scattered reads are much the cheaper.
#include <array>
#include <lanewise/detail/abi/rows.hpp>
#include <optional>

#include "core/call_frame.hpp"
#include "rows/borrow.hpp"
#include "rows/gather_by_records.hpp"
#include "rows/map_positions.hpp"
#include "rows/repeats.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Writes the entries of the inverse from `first` to before `end`.
struct inverse_writer {
  std::uint32_t* origins;
  std::size_t first;
  std::size_t end;

  LANEWISE_DEVICE void operator()(std::size_t row, std::uint64_t index) const {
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
bool scatter_by_gathering(const call_frame& frame, list<target> targets, list<const range> sources,
                          const position_list& indices) {
  const target& first = targets[0];
  const auto plan = gather_plan::if_it_pays(column_list(targets), sources, indices.size);
  if (!plan || indices.size >= no_row || indices.size < first.size / 2) {
    return false;
  }
  const std::optional<buffer> records = try_borrow(frame, first, plan->records());
  const std::optional<buffer> inverse =
      records ? try_borrow(frame, first, {first.size, sizeof no_row}) : std::nullopt;
  if (!records || !inverse) {
    return false;
  }
  const range origins = inverse->elements().part(0, first.size);
  launch_inversion(frame.caller(), indices, origins);
  plan->launch(frame.caller(), records->elements().data,
               {indexed::some_sources, position_list::of(origins)});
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
                    const last_mentions last(frame, targets[0], indices);
                    launch_element_copy(frame.caller(), written, sources, last.rows().size,
                                        {indexed::both, last.rows()});
                  } else if (rows.size > 0 &&
                             !(may_borrow && scatter_by_gathering(frame, targets, sources, rows))) {
                    launch_element_copy(frame.caller(), written, sources, rows.size,
                                        {indexed::target, rows});
                  }
                });
}

void unpack(list<target> columns, const range& records, const record_layout& layout,
            const positions& indices) {
  constexpr const char* operation = "unpack_from";
  const range rows{records.data, rows_in(operation, records, layout), layout.bytes, records.where};
  if (rows.size != indices.size) {
    fail<std::invalid_argument>(operation, "there are ", rows.size, " records, but ", indices.size,
                                " indices");
  }
  const std::array<range, 2> inputs{records, indices};
  const bool has_repeats = names_a_row_twice(operation, columns, inputs, indices);
  write_targets(operation, columns[0].where.stream, columns, columns[0].size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  const auto unpack_to = [&](const position_list& places, const range& from) {
                    launch_conversion(
                        frame.caller(), direction::to_columns,
                        {from.data, layout, written, places.size, {indexed::target, places}});
                  };
                  if (has_repeats) {
                    const last_mentions last(frame, columns[0], indices);
                    const std::size_t count = last.rows().size;
                    const buffer room = borrow(frame, columns[0], {count, layout.bytes});
                    const range winners = room.elements().part(0, count);
                    launch_element_copy(frame.caller(), {&winners, 1}, {&rows, 1}, count,
                                        {indexed::source, last.sources()});
                    unpack_to(last.rows(), winners);
                  } else if (indices.size > 0) {
                    unpack_to(position_list::of(indices), rows);
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
