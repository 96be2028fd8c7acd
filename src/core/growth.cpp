#include "core/growth.hpp"

#include <algorithm>
#include <cstdint>
#include <lanewise/errors.hpp>
#include <utility>

#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// `room` takes the column's rows, its readers and its place.
void move_into(const char* operation, buffer& column, buffer room, list<range> readers) {
  const range old = column.elements();
  const device_scope scope(operation, old.where);
  if (old.size > 0) {
    start_transfer({operation, old.where.stream}, room.elements().data, old.data, old.bytes());
  }
  for (range& reader : readers) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(reader.data) - reinterpret_cast<std::uintptr_t>(old.data);
    if (offset < old.bytes()) {
      reader.data = room.elements().data + offset;
    }
  }
  room.set_size(old.size);
  column = std::move(room);
}

}  // namespace

void move_in_turns(const char* operation, std::vector<buffer*> columns, std::size_t capacity,
                   list<range> readers) {
  std::sort(columns.begin(), columns.end(), [](const buffer* a, const buffer* b) {
    return a->elements().element_bytes > b->elements().element_bytes;
  });
  buffer widest = columns[0]->with_capacity(operation, capacity);
  {
    std::vector<buffer> gains;  // Taken on trial. With them, no later turn needs more than is held.
    std::for_each(columns.begin() + 1, columns.end(), [&](const buffer* column) {
      gains.push_back(
          column->with_capacity(operation, capacity - std::min(capacity, column->capacity())));
    });
  }
  move_into(operation, *columns[0], std::move(widest), readers);
  std::for_each(columns.begin() + 1, columns.end(), [&](buffer* column) {
    move_into(operation, *column, column->with_capacity(operation, capacity), readers);
  });
}

void grow_in_turns(const char* operation, const std::vector<buffer*>& columns, std::size_t size,
                   list<range> readers) {
  for (const std::size_t spare : {size / 8, size / 64, std::size_t{0}}) {
    try {
      move_in_turns(operation, columns, size + spare, readers);
      return;
    } catch (const out_of_memory&) {
      if (spare == 0) {
        throw;
      }
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
