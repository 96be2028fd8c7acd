// The sums of a table's columns in one launch. Each has the bits that its own `reduce()` gives.
#include <cstdint>

#include "kernels/joint.hpp"
#include "kernels/reduce_scalars.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Element>
using sum_total =
    std::conditional_t<std::is_integral_v<Element>, std::uint64_t,
                       std::conditional_t<std::is_same_v<Element, double>, double, float>>;

template <class Element>
using sum_kernel = reduce_kernel<scalar_fold<Element, sum_total<Element>, plus>, Element>;

struct any_sum_kernel {
  static constexpr int lanes = tuning::reduce_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  column_table<1> column;
  reduce_memory memory;
  scalar_type type;

  LANEWISE_DEVICE void operator()(block<lanes> own, shared_storage& /*unused*/) const {
    with_scalar(type, [&](auto element) {
      using kernel = sum_kernel<decltype(element)>;
      typename kernel::shared_storage none;
      kernel{{column}, memory, {}}(own, none);
    });
  }
};

}  // namespace

void launch_column_sums(const call& caller, const reduce_job& job, list<const scalar_type> types) {
  constexpr std::size_t partial_bytes = tuning::reduce_max_blocks * sizeof(std::uint64_t);
  static_assert(tuning::columns_per_launch * partial_bytes <= scratch_partial_bytes);

  launch_jointly<any_sum_kernel>(caller, types.size(), [&](std::size_t i, auto add) {
    const reduce_job own = job.only(i, sizeof(std::uint64_t));
    const std::size_t part = i % tuning::columns_per_launch;
    const any_sum_kernel kernel{
        column_table<1>::of(own.inputs),
        {static_cast<std::byte*>(own.memory.partials) + part * partial_bytes,
         own.memory.counters + part, own.memory.result},
        types[i]};
    with_scalar(types[i], [&](auto element) {
      add(kernel, sum_kernel<decltype(element)>{{kernel.column}, {}, {}}.block_count());
    });
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
