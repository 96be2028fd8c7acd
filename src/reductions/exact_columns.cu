// The exact sums that need no nvcc.
#include <lanewise/detail/kernels/reductions/exact_sum.hpp>
#include <lanewise/detail/types/element.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Float>
void launch_exact_column(const call& caller, const reduce_job& job) {
  launch_exact_sum<Float, Float>(caller, job, unchanged{});
}

template void launch_exact_column<float>(const call&, const reduce_job&);
template void launch_exact_column<double>(const call&, const reduce_job&);

}  // namespace detail
LANEWISE_END_NAMESPACE
