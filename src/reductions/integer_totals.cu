// The compiled reductions with an integer result. All work in 64 bits and cut the total to the
// result's width, which gives what wrapping arithmetic in that width would.
#include <cstdint>

#include "reductions/scalar_folds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Element, class Total, class Op>
struct truncating_fold : scalar_fold<Element, Total, Op> {
  scalar_type type;

  LANEWISE_DEVICE void store(void* result, Total of_elements) const {
    const Total whole = (*this)(this->init, of_elements);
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

template <class Element, class Total, class Op>
void run(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  Total init = 0;
  with_integer(what.total,
               [&](auto given) { init = convert<Total>(from_bytes<decltype(given)>(what.init)); });
  launch_fold<Element>(caller, job,
                       truncating_fold<Element, Total, Op>{{{init, {}, {}}}, what.total});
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
