// What the compiled reductions share. They are split by result over two files, to build in
// parallel.
#pragma once

#include <climits>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/operator_traits.hpp>
#include <lanewise/detail/reduce_job.hpp>
#include <lanewise/detail/reduce_kernel.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `use` with a value of the integer type of that width and signedness.
template <class Use>
void with_integer(scalar_type type, Use use) {
  const auto with_sign = [&](auto value) {
    if (type.kind == scalar_kind::signed_integer) {
      use(value);
    } else {
      use(std::make_unsigned_t<decltype(value)>{});
    }
  };
  switch (type.bytes) {
    case 1:
      return with_sign(std::int8_t{});
    case 2:
      return with_sign(std::int16_t{});
    case 4:
      return with_sign(std::int32_t{});
    default:
      return with_sign(std::int64_t{});
  }
}

/// Calls `use` with the one of `Ops` that is of that kind.
template <class... Ops, class Use>
void with_operator(operator_kind kind, Use use) {
  ((kind == kind_of<Ops> ? use(Ops{}) : void()), ...);
}

static_assert(reduce_kernel<std::uint16_t, int, plus>::tile_size <= INT_MAX / UINT16_MAX);

/// A lane's share of a tile of integers stays in their promoted type if it cannot overflow there,
/// since 64-bit arithmetic on every byte would be slower than the memory.
template <class Element, class Total, class Op>
using share_type =
    std::conditional_t<!std::is_integral_v<Element> || std::is_same_v<Op, multiplies> ||
                           (std::is_same_v<Op, plus> && sizeof(Element) > 2),
                       Total, std::conditional_t<(sizeof(Element) < sizeof(int)), int, Element>>;

}  // namespace detail
LANEWISE_END_NAMESPACE
