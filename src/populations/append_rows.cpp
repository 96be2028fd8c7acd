// A population's `append`. One launch copies the rows if they fit, and the next counts them in.
#include <algorithm>
#include <cstdint>

#include "movement/launchers.hpp"
#include "populations/books.hpp"
#include "populations/row_copy.hpp"
#include "populations/scratch_layout.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

bool lies_in(const range& source, list<const target> columns) {
  return std::any_of(columns.begin(), columns.end(), [&](const range& column) {
    return reinterpret_cast<std::uintptr_t>(source.data) -
               reinterpret_cast<std::uintptr_t>(column.data) <
           column.bytes();
  });
}

}  // namespace

void append_to_population(const population_ref& rows, list<const range> sources) {
  constexpr const char* operation = "append";
  const profiler_range named(operation);
  const std::vector<target> columns = all_room(rows);
  const call_frame frame(operation, columns[0].where.stream, columns, sources);
  const roll present = open_roll(operation, rows);
  const std::size_t count = sources[0].size;
  if (count == 0) {
    return;
  }
  frame.run([&] {
    column_list read(sources);
    loan copies;
    // A view from before a removal may reach past the end, where the new rows go.
    if (std::any_of(sources.begin(), sources.end(),
                    [&](const range& source) { return lies_in(source, columns); })) {
      copies = scratch_layout::borrow(
          frame, [&](scratch_layout& layout) { read = layout.columns_like(sources, count); });
      launch_element_copy(frame.caller(), read, sources, count);
    }
    launch_tail_copy(frame.caller(), present, column_list(list<const target>(columns)), read);
    launch_growth(frame.caller(), present, count);
  });
}

void append_to_population(const population_ref& rows, const range& records,
                          const record_layout& layout) {
  const std::size_t count = rows_in("append", records, layout);
  column_list members;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    members.push_back({count > 0 ? records.data + layout.offsets[i] : nullptr, count,
                       rows.room(i).element_bytes, records.where,
                       static_cast<std::ptrdiff_t>(layout.bytes)});
  }
  append_to_population(rows, members);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
