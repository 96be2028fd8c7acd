// The compiled grids and neighbour lists, for `float` and `double`. Points are a column of
// coordinates for each axis, at any pitch.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/ragged.hpp>
#include <lanewise/detail/types/grid_shape.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Checks axes of which only the ends and the kind are set, and sets the rest.
template <class T>
void cut_into_cells(list<grid_axis<T>> axes, T reach);

/// `blanks` has a value for each column of entries, which all but the first are filled with.
template <class T>
void find_neighbours(const list_target& lists, bool has_signed_rows, list<const void* const> blanks,
                     const grid_shape<T>& grid, list<const range> points, std::size_t count);

}  // namespace detail
LANEWISE_END_NAMESPACE
