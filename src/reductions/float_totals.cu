// The compiled reductions with a `float` or `double` result.
#include <type_traits>

#include "reductions/scalar_folds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Element, class Total>
void run(const call& caller, const reduce_job& job, const scalar_reduction& what) {
  with_operator<plus, multiplies, minimum, maximum>(what.op, [&](auto op) {
    launch_fold<Element>(
        caller, job,
        scalar_fold<Element, Total, decltype(op)>{{from_bytes<Total>(what.init), op, {}}});
  });
}

}  // namespace

void launch_floating_total(const call& caller, const reduce_job& job,
                           const scalar_reduction& what) {
  // There are no kernels for the totals that would narrow the elements.
  with_scalar(what.element, [&](auto element) {
    using element_type = decltype(element);
    constexpr bool is_integral = std::is_integral_v<element_type>;
    if (what.total.bytes == sizeof(double)) {
      if constexpr (!is_integral || sizeof element < sizeof(double)) {
        run<element_type, double>(caller, job, what);
      }
    } else if constexpr (!is_integral && sizeof element <= sizeof(float)) {
      run<element_type, float>(caller, job, what);
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
