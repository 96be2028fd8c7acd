// The compiled operations that add rows, slide them, or move them by indices.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/abi/records.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// These five take owners.
void reserve_rows(list<target> columns, std::size_t capacity);
void resize_rows(list<target> columns, std::size_t size);
void append(list<target> columns, list<const range> sources);
void append_records(list<target> columns, const range& records, const record_layout& layout);
void erase(list<target> columns, std::size_t offset, std::size_t count);

void rotate(list<target> columns, std::ptrdiff_t shift);

void gather(list<target> targets, list<const range> sources, const positions& indices,
            bool may_borrow);
void scatter(list<target> targets, list<const range> sources, const positions& indices,
             bool may_borrow);
void unpack(list<target> columns, const range& records, const record_layout& layout,
            const positions& indices);

}  // namespace detail
LANEWISE_END_NAMESPACE
