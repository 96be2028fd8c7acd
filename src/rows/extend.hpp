// Adds rows to a container. If it must grow, its old memory lasts until the new rows are written,
// so they may come from there.
#pragma once

#include <cstddef>
#include <vector>

#include "core/call_frame.hpp"
#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `write(tails, inputs)` is an operation of its own on the room for `count` new rows.
template <class Write>
void extend(const char* operation, list<target> columns, std::size_t count,
            list<const range> inputs, Write write) {
  require_can_resize(operation, columns);
  const call_frame frame(operation, columns[0].where.stream, columns, inputs);
  const std::size_t size = columns[0].size;
  column_list readers(columns);
  readers.append(inputs);
  target_sizing sizing(operation, columns, size + count, readers);
  const list<const range> old(readers.data(), columns.size());

  std::vector<target> tails;
  for (const target& column : columns) {
    tails.push_back({column.part(size, count), nullptr});
  }
  write(tails, {old.end(), inputs.size()});
  if (size > 0) {  // The copy skips a column that has not moved.
    frame.run([&] { launch_copy(frame.caller(), column_list(columns), old); });
  }
  sizing.commit();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
