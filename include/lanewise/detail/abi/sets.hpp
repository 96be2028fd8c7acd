// The checks that types make for a `soa`, and that a `column_set` must make in each call. Each
// throws `std::invalid_argument`.
#pragma once

#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/column_type.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// There is a column, and all have one length.
void require_table(list<const target> columns);

/// None is const, and none is named twice.
void require_writable(list<const target> columns, bool has_const);

void require_owners(list<const target> columns);

/// For a call whose result has a size that containers would take, and views would not.
void require_one_kind(bool has_container, bool has_view);

/// Both have as many columns, of the same types.
void require_equal_types(list<const column_type> targets, list<const column_type> sources);

}  // namespace detail
LANEWISE_END_NAMESPACE
