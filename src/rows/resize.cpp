// A `column_set`'s `resize` and `reserve`, which change all of its containers or none.
#include <algorithm>
#include <lanewise/detail/abi/rows.hpp>

#include "rows/extend.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void grow(const char* operation, list<target> columns, std::size_t size) {
  extend(operation, columns, size - columns[0].size, {},
         [](list<target> /*tails*/, list<const range> /*none*/) {});
}

}  // namespace

void reserve_rows(list<target> columns, std::size_t capacity) {
  constexpr const char* operation = "reserve";
  const profiler_range named(operation);
  const auto is_cramped = [&](const target& column) { return column.owner->capacity() < capacity; };
  if (std::any_of(columns.begin(), columns.end(), is_cramped)) {
    const std::size_t size = columns[0].size;
    grow(operation, columns, capacity);
    target_sizing(operation, columns, size).commit();
  }
}

void resize_rows(list<target> columns, std::size_t size) {
  constexpr const char* operation = "resize";
  const profiler_range named(operation);
  if (size > columns[0].size) {
    grow(operation, columns, size);
  } else if (size < columns[0].size) {
    require_can_resize(operation, columns);
    target_sizing(operation, columns, size).commit();
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
