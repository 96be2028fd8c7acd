// A kernel's arguments have room for some number of columns, and a launch takes longer the larger
// they are. So a kernel comes in a few capacities.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `use` with a constant: `Least`, doubled until it holds `count` or comes to `Most`.
template <int Least, int Most, class Use>
void with_argument_capacity(std::size_t count, Use use) {
  if constexpr (Least < Most) {
    if (count > Least) {
      with_argument_capacity<2 * Least, Most>(count, use);
      return;
    }
  }
  use(std::integral_constant<int, Least>{});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
