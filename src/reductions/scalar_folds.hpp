// What the compiled reductions share. They are split over several files, to build in parallel.
#pragma once

#include <climits>
#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <lanewise/detail/types/operator_traits.hpp>
#include <type_traits>

#include "tools/with_scalar.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Writes an integer of that type, as a cast would give it.
struct truncating_store {
  scalar_type type;

  LANEWISE_DEVICE_INLINE void operator()(void* result, std::uint64_t whole) const {
    const auto write = [&](auto value) { *static_cast<decltype(value)*>(result) = value; };
    if (type.kind == scalar_kind::boolean) {
      write(whole != 0);
    } else if (type.bytes == 1) {
      write(static_cast<std::uint8_t>(whole));
    } else if (type.bytes == 2) {
      write(static_cast<std::uint16_t>(whole));
    } else if (type.bytes == 4) {
      write(static_cast<std::uint32_t>(whole));
    } else {
      write(whole);
    }
  }
};

/// The integer of that type at `address`, cast to 64 bits.
inline std::uint64_t integer_at(const void* address, scalar_type type) {
  std::uint64_t whole = 0;
  with_integer(type, [&](auto given) {
    whole = convert<std::uint64_t>(from_bytes<decltype(given)>(address));
  });
  return whole;
}

/// Calls `use` with the one of `Ops` that is of that kind.
template <class... Ops, class Use>
void with_operator(operator_kind kind, Use use) {
  ((kind == kind_of<Ops> ? use(Ops{}) : void()), ...);
}

static_assert(
    row_tiles<tuning::reduce_lanes, tuning::reduce_loads_per_lane, std::uint16_t>::tile_size <=
    INT_MAX / UINT16_MAX);

/// A lane's share of a tile of integers stays in their promoted type if it cannot overflow there,
/// since 64-bit arithmetic on every byte would be slower than the memory.
template <class Element, class Total, class Op>
using share_type =
    std::conditional_t<!std::is_integral_v<Element> || std::is_same_v<Op, multiplies> ||
                           (std::is_same_v<Op, plus> && sizeof(Element) > 2),
                       Total, std::conditional_t<(sizeof(Element) < sizeof(int)), int, Element>>;

template <class Element, class Total, class Op>
struct scalar_fold : operator_fold<Total, Op, unchanged, share_type<Element, Total, Op>> {
  template <class Byte = Element,
            std::enable_if_t<sizeof(Byte) == 1 && std::is_same_v<Op, plus>, int> = 0>
  [[nodiscard]] LANEWISE_DEVICE_INLINE int map_word(int /*place*/, const word& bytes) const {
    if constexpr (std::is_same_v<Byte, bool>) {
      int count = 0;
      for (const std::uint32_t quarter : bytes.quarters) {
        count += cuda::std::popcount(top_bits_of_nonzero(quarter));
      }
      return count;
    } else {
      return sum_bytes<Byte>(bytes);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
