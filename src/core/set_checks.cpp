#include <lanewise/detail/abi/sets.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/checks.hpp"
#include "core/column_list.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* set_name = "column_set";

}  // namespace

void require_table(list<const target> columns) {
  if (columns.size() == 0) {
    fail<std::invalid_argument>(set_name, "the set has no columns");
  }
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

void require_equal_elements(list<const range> targets, list<const range> sources) {
  if (targets.size() != sources.size()) {
    fail<std::invalid_argument>(set_name, "the target has ", targets.size(),
                                " columns, but the source has ", sources.size());
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].element_bytes != sources[i].element_bytes) {
      fail<std::invalid_argument>(set_name, "column ", i, " has elements of ",
                                  targets[i].element_bytes, " bytes in the target, but of ",
                                  sources[i].element_bytes, " in the source");
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
