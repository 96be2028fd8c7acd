// A kernel's arguments have room for some number of columns, and a launch takes longer the larger
// they are. So a kernel comes in a few capacities.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `use` with a constant: the first of the capacities that holds `count`, or else the last.
template <int Capacity, int... Larger, class Use>
void with_capacity(std::size_t count, Use use) {
  if constexpr (sizeof...(Larger) > 0) {
    if (count > Capacity) {
      with_capacity<Larger...>(count, use);
      return;
    }
  }
  use(std::integral_constant<int, Capacity>{});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
