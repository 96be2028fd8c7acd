// Adds rows to a container. If it must grow, its old memory lasts until the new rows are written,
// so they may come from there.
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/abi/rows.hpp>
#include <vector>

#include "core/call_frame.hpp"
#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* append_name = "append";

/// `write(tails)` is an operation of its own on the room for `count` new rows.
template <class Write>
void extend(const char* operation, list<target> columns, std::size_t count,
            list<const range> inputs, Write write) {
  const call_frame frame(operation, columns[0].where.stream, columns, inputs);
  const column_list old(columns);
  const std::size_t size = old[0].size;
  target_sizing sizing(operation, columns, size + count);

  std::vector<target> tails;
  for (const target& column : columns) {
    tails.push_back({column.part(size, count), nullptr});
  }
  write(tails);
  if (size > 0) {  // The copy skips a column that has not moved.
    frame.run([&] { launch_copy(frame.caller(), column_list(columns), old); });
  }
  sizing.commit();
}

}  // namespace

void resize_rows(list<target> columns, std::size_t size) {
  constexpr const char* operation = "resize";
  const profiler_range named(operation);
  if (size > columns[0].size) {
    extend(operation, columns, size - columns[0].size, {}, [](list<target> /*tails*/) {});
  } else {
    target_sizing(operation, columns, size).commit();
  }
}

void append(list<target> columns, list<const range> sources) {
  extend(append_name, columns, sources[0].size, sources,
         [&](list<target> tails) { copy(append_name, tails, sources); });
}

void append_records(list<target> columns, const range& records, const record_layout& layout) {
  extend(append_name, columns, records.bytes() / layout.bytes, {&records, 1},
         [&](list<target> tails) { deinterleave(append_name, tails, records, layout); });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
