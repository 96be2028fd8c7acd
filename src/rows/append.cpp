// `append`, of columns or of records.
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/abi/rows.hpp>

#include "rows/extend.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* append_name = "append";

}  // namespace

void append(list<target> columns, list<const range> sources) {
  extend(append_name, columns, sources[0].size, sources,
         [](list<target> tails, list<const range> rows) { copy(append_name, tails, rows); });
}

void append_records(list<target> columns, const range& records, const record_layout& layout) {
  extend(append_name, columns, records.bytes() / layout.bytes, {&records, 1},
         [&](list<target> tails, list<const range> rows) {
           deinterleave(append_name, tails, rows[0], layout);
         });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
