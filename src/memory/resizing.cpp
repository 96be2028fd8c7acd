// Changes of a container's size, capacity and stream, for all of its columns or none.
#include <algorithm>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/errors.hpp>
#include <utility>
#include <vector>

#include "core/call_frame.hpp"
#include "core/growth.hpp"
#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Moves each column whose capacity is not `wanted(column)` into new memory. If there is no room
/// for all at once, it hands those columns to `in_turns`.
template <class Wanted, class InTurns>
void reallocate(const char* operation, list<buffer> columns, Wanted wanted, InTurns in_turns) {
  const profiler_range named(operation);
  std::vector<std::pair<buffer*, buffer>> moves;
  try {
    for (buffer& column : columns) {
      if (wanted(column) != column.capacity()) {
        moves.emplace_back(&column, column.with_capacity(operation, wanted(column)));
      }
    }
  } catch (const out_of_memory&) {
    moves.clear();
    std::vector<buffer*> cramped;
    for (buffer& column : columns) {
      if (wanted(column) != column.capacity()) {
        cramped.push_back(&column);
      }
    }
    in_turns(cramped);
  }

  column_list targets;
  column_list sources;
  for (auto& [column, moved] : moves) {
    moved.set_size(column->elements().size);
    targets.push_back(moved.elements());
    sources.push_back(column->elements());
  }
  if (!moves.empty() && sources[0].size > 0) {
    const device_scope scope(operation, sources[0].where);
    launch_copy({operation, sources[0].where.stream}, targets, sources);
  }
  for (auto& [column, moved] : moves) {
    *column = std::move(moved);
  }
}

}  // namespace

void resize(const char* operation, list<buffer> columns, std::size_t size) {
  for (const buffer& column : columns) {
    require_representable(operation, size, column.elements().element_bytes);
  }
  if (const target first{columns[0].elements(), nullptr}; size != first.size) {
    require_can_resize(operation, {&first, 1});
  }
  reallocate(
      operation, columns, [&](const buffer& column) { return column.capacity_for(size); },
      [&](const std::vector<buffer*>& cramped) { grow_in_turns(operation, cramped, size, {}); });
  for (buffer& column : columns) {
    column.set_size(size);
  }
}

void reserve(list<buffer> columns, std::size_t capacity) {
  for (const buffer& column : columns) {
    require_representable("reserve", capacity, column.elements().element_bytes);
  }
  reallocate(
      "reserve", columns,
      [&](const buffer& column) { return std::max(capacity, column.capacity()); },
      [&](const std::vector<buffer*>& cramped) {
        move_in_turns("reserve", cramped, capacity, {});
      });
}

void shrink_to_fit(list<buffer> columns) {
  constexpr const char* operation = "shrink_to_fit";
  const std::size_t size = columns[0].elements().size;
  reallocate(
      operation, columns, [&](const buffer& /*column*/) { return size; },
      [&](const std::vector<buffer*>& loose) { move_in_turns(operation, loose, size, {}); });
}

void set_stream(list<buffer> columns, stream_ref stream) {
  const stream_on_device& where = columns[0].elements().where;
  const device_scope scope("set_stream", where);
  order_streams("set_stream", where.stream, stream);
  for (buffer& column : columns) {
    column.set_stream(stream);
  }
}

void adopt(list<buffer> columns, list<const target> sources) {
  constexpr const char* operation = "soa";
  require_equal_sizes(operation, column_list(sources));
  require_disjoint(operation, sources, {}, overlap::none);

  const stream_ref stream = sources[0].where.stream;
  const call_frame frame(operation, stream, sources, {});
  for (const target& source : sources) {
    order_streams(operation, source.where.stream, stream);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = std::move(*sources[i].owner);
    columns[i].set_stream(stream);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
