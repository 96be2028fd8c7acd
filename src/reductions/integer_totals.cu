// The compiled reductions with an integer result. All work in 64 bits and cut the total to the
// result's width, which gives what wrapping arithmetic in that width would.
#include <cstdint>

#include "reductions/scalar_folds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Element, class Total, class Op>
struct truncating_fold : scalar_fold<Element, Total, Op> {
  truncating_store write;

  LANEWISE_DEVICE_INLINE void store(void* result, Total of_elements) const {
    write(result, (*this)(this->init, of_elements));
  }
};

template <class Element, class Total, class Op>
void run(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  const auto init = static_cast<Total>(integer_at(what.init, what.total));
  launch_fold<Element>(caller, job,
                       truncating_fold<Element, Total, Op>{{{init, {}, {}}}, {what.total}});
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
