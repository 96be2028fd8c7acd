// A lane takes an entry. If that is the first to name its row, the lane follows the chain of the
// others that do. So a row has one writer, and its sum one order, wherever the entries are cut.
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "mpi/ghost_sums.hpp"
#include "rows/map_positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Number>
LANEWISE_DEVICE Number joined(Number a, Number b) {
  return static_cast<Number>(a + b);
}

/// A spoilt cell spoils the sum, whose last bit must not carry.
template <int Count>
LANEWISE_DEVICE integer_sums<Count> joined(integer_sums<Count> a, integer_sums<Count> b) {
  b.words[0] -= is_spoilt(a) && is_spoilt(b) ? 1 : 0;
  return a.with(b);
}

template <class Sum>
struct chain_adder {
  Sum* sums;
  ghost_values ghosts;

  LANEWISE_DEVICE void operator()(std::size_t i, std::uint64_t after_previous) const {
    const std::size_t first = ghosts.entries.first;
    if (after_previous > first) {
      return;
    }
    Sum& result = sums[ghosts.lists.rows[first + i]];
    Sum sum = result;
    for (; i < ghosts.entries.count; i = ghosts.lists.next[first + i] - first) {
      sum = joined(sum,
                   from_bytes<Sum>(ghosts.values[ghosts.places != nullptr ? ghosts.places[i] : i]));
    }
    result = sum;
  }
};

}  // namespace

void launch_ghost_sums(const call& caller, const range& sums, addition kind,
                       const ghost_values& ghosts) {
  const auto add = [&](auto zero) {
    using sum = decltype(zero);
    launch_map<1>(caller, ghosts.entries.count, ghosts.lists.after_previous + ghosts.entries.first,
                  chain_adder<sum>{reinterpret_cast<sum*>(sums.data), ghosts});
  };
  if (kind == addition::integer) {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(sums.element_bytes,
                                                                                 add);
  } else if (kind == addition::floating) {
    with_type_of_size<float, double>(sums.element_bytes, add);
  } else {
    with_type_of_size<fixed_cell<float>, fixed_cell<double>>(sums.element_bytes, add);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
