// The checks that types make for a `soa`, and that a `column_set` must make in each call. Each
// throws `std::invalid_argument`.
#pragma once

#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// There is a column, and all have one length.
void require_table(list<const target> columns);

/// None is const, and none is named twice.
void require_writable(list<const target> columns, bool has_const);

void require_owners(list<const target> columns);

/// Both have as many columns, with elements of the same sizes.
void require_equal_elements(list<const range> targets, list<const range> sources);

}  // namespace detail
LANEWISE_END_NAMESPACE
