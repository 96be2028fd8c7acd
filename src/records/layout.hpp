// What a layout of records says about the size of an array.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/records.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The elements of an array that holds `row_count` rows, as records or as plain elements.
std::size_t size_for_rows(const char* operation, std::size_t row_count, const range& records,
                          const record_layout& layout);

}  // namespace detail
LANEWISE_END_NAMESPACE
