#include <lanewise/detail/abi/sets.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/checks.hpp"
#include "core/column_list.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* set_name = "column_set";

void require_columns(std::size_t count) {
  if (count == 0) {
    fail<std::invalid_argument>(set_name, "the set has no columns");
  }
}

}  // namespace

void require_table(list<const target> columns) {
  require_columns(columns.size());
  require_equal_sizes(set_name, column_list(columns));
}

void require_writable(list<const target> columns, bool has_const) {
  if (has_const) {
    fail<std::invalid_argument>(set_name, "a set with a const member cannot be written to");
  }
  require_disjoint(set_name, columns, {}, overlap::none);
}

void require_owners(list<const target> columns) {
  if (columns[0].owner == nullptr) {
    fail<std::invalid_argument>(set_name, "a set that holds a view cannot change its size");
  }
}

void require_one_kind(bool has_container, bool has_view) {
  if (has_container && has_view) {
    fail<std::invalid_argument>(set_name,
                                "a set that holds a view cannot change its size, so its "
                                "containers would keep rows that do not belong to the result");
  }
}

void require_equal_types(list<const column_type> targets, list<const column_type> sources) {
  require_columns(targets.size());
  if (targets.size() != sources.size()) {
    fail<std::invalid_argument>(set_name, "the target has ", targets.size(),
                                " columns, but the source has ", sources.size());
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!(targets[i].identity == sources[i].identity)) {
      fail<std::invalid_argument>(set_name, "column ", i, " has elements of ", targets[i].bytes,
                                  " bytes in the target, and of another type, of ",
                                  sources[i].bytes, " bytes, in the source");
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
