// A `column_set`'s `resize`, which changes all of its containers or none.
#include <lanewise/detail/abi/rows.hpp>

#include "rows/extend.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void resize_rows(list<target> columns, std::size_t size) {
  constexpr const char* operation = "resize";
  const profiler_range named(operation);
  if (size > columns[0].size) {
    extend(operation, columns, size - columns[0].size, {},
           [](list<target> /*tails*/, list<const range> /*none*/) {});
  } else if (size < columns[0].size) {
    require_can_resize(operation, columns);
    target_sizing(operation, columns, size).commit();
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
