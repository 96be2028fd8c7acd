// The compiled reductions with a `float` or `double` result.
#include <cstdint>

#include "kernels/reduce_scalars.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// `__half` or `__nv_bfloat16` by its bits, since the host back end has no header for them.
template <scalar_kind Kind>
struct half_precision {
  std::uint16_t bits;

  LANEWISE_DEVICE explicit operator float() const {
    if constexpr (Kind == scalar_kind::half) {
      return half_to_float(bits);
    } else {
      const std::uint32_t widened = std::uint32_t{bits} << 16;
      return from_bytes<float>(&widened);
    }
  }

  LANEWISE_DEVICE explicit operator double() const { return static_cast<float>(*this); }
};

template <class Element, class Total>
void run(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  with_operator<plus, multiplies, minimum, maximum>(what.op, [&](auto op) {
    using op_type = decltype(op);
    using share = share_type<Element, Total, op_type>;
    reduce_kernel<Element, Total, op_type, share>{job, from_bytes<Total>(what.init), op, {}}.run(
        caller);
  });
}

template <class Element>
void run_in_either(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  if (what.total.bytes == sizeof(float)) {
    run<Element, float>(caller, job, what);
  } else {
    run<Element, double>(caller, job, what);
  }
}

}  // namespace

void launch_floating_total(const call& caller, const reduce_job& job,
                           const scalar_reduction& what) {
  if (what.element.kind == scalar_kind::half) {
    run_in_either<half_precision<scalar_kind::half>>(caller, job, what);
  } else if (what.element.kind == scalar_kind::bfloat16) {
    run_in_either<half_precision<scalar_kind::bfloat16>>(caller, job, what);
  } else if (what.element.kind != scalar_kind::floating) {
    with_integer(what.element, [&](auto element) {
      if constexpr (sizeof element < sizeof(double)) {  // A wider one would be narrowed.
        run<decltype(element), double>(caller, job, what);
      }
    });
  } else if (what.element.bytes == sizeof(float)) {
    run_in_either<float>(caller, job, what);
  } else {
    run<double, double>(caller, job, what);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
