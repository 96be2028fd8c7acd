// The compiled reductions with an integer result. All work in 64 bits and cut the total to the
// result's width, which gives what wrapping arithmetic in that width would.
#include <cstdint>

#include "kernels/reduce_scalars.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct store_truncated {
  scalar_type type;

  template <class Total>
  LANEWISE_DEVICE void operator()(void* result, Total total) const {
    const auto store = [&](auto value) { *static_cast<decltype(value)*>(result) = value; };
    if (type.kind == scalar_kind::boolean) {
      store(total != 0);
    } else if (type.bytes == 1) {
      store(static_cast<std::uint8_t>(total));
    } else if (type.bytes == 2) {
      store(static_cast<std::uint16_t>(total));
    } else if (type.bytes == 4) {
      store(static_cast<std::uint32_t>(total));
    } else {
      store(total);
    }
  }
};

template <class Element, class Total, class Op>
void run(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  Total init = 0;
  with_integer(what.total,
               [&](auto given) { init = convert<Total>(from_bytes<decltype(given)>(what.init)); });
  using share = share_type<Element, Total, Op>;
  reduce_kernel<Element, Total, Op, share, store_truncated>{job, init, {}, {what.total}}.run(
      caller);
}

}  // namespace

void launch_integer_total(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  with_integer(what.element, [&](auto element) {
    using element_type = decltype(element);

    // Unsigned arithmetic wraps, and has the same bits as signed.
    with_operator<plus, multiplies, bit_and, bit_or, bit_xor>(what.op, [&](auto op) {
      run<element_type, std::uint64_t, decltype(op)>(caller, job, what);
    });

    // The total can hold every element, which leaves a choice of sign only for narrow unsigned
    // ones.
    with_operator<minimum, maximum>(what.op, [&](auto op) {
      constexpr bool can_be_signed = !std::is_same_v<element_type, std::uint64_t>;
      if (what.total.kind == scalar_kind::signed_integer) {
        if constexpr (can_be_signed) {
          run<element_type, std::int64_t, decltype(op)>(caller, job, what);
        }
      } else if constexpr (std::is_unsigned_v<element_type>) {
        run<element_type, std::uint64_t, decltype(op)>(caller, job, what);
      }
    });
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
