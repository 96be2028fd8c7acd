// Moves a table into other memory when there is no room for both at once.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/buffer.hpp>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Gives each column that capacity, one after another, and keeps its rows. So it needs room for
/// the result and for the widest column once more. Those of `readers` that look into a column
/// follow it. It throws `out_of_memory` before it moves any, unless others take the room meanwhile.
void move_in_turns(const char* operation, std::vector<buffer*> columns, std::size_t capacity,
                   list<range> readers);

/// The same for a capacity of at least `size`, with as much to spare as there is room for.
void grow_in_turns(const char* operation, const std::vector<buffer*>& columns, std::size_t size,
                   list<range> readers);

}  // namespace detail
LANEWISE_END_NAMESPACE
