// The sums of a table's columns in one launch. Each has the bits that its own `reduce()` gives.
#include <algorithm>
#include <cstdint>
#include <lanewise/detail/tile/multi_column_launch.hpp>

#include "reductions/scalar_folds.hpp"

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

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> own, shared_storage& /*unused*/) const {
    with_scalar(type, [&](auto element) {
      using kernel = sum_kernel<decltype(element)>;
      typename kernel::shared_storage none;
      kernel{{column}, memory, {}}(own, none);
    });
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const any_sum_kernel& kernel, const Block& block) {
  with_scalar(kernel.type, [&](auto element) {
    cpu_loop(sum_kernel<decltype(element)>{{kernel.column}, kernel.memory, {}}, block);
  });
}

std::size_t block_count_for(const column_table<1>& column, scalar_type type) {
  std::size_t count = 0;
  with_scalar(type, [&](auto element) {
    count = sum_kernel<decltype(element)>{{column}, {}, {}}.block_count();
  });
  return count;
}

}  // namespace

void launch_column_sums(const call& caller, const reduce_job& job, list<const scalar_type> types) {
  constexpr std::size_t total_bytes = sizeof(std::uint64_t);
  const auto column_at = [&](std::size_t i) { return column_table<1>::of({&job.inputs[i], 1}); };
  std::size_t most_blocks = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    most_blocks = std::max(most_blocks, block_count_for(column_at(i), types[i]));
  }
  const reduce_memory all = job.memory(
      most_blocks, lesser<std::size_t>(types.size(), tuning::columns_per_launch) * total_bytes);

  launch_for_columns<any_sum_kernel>(caller, types.size(), [&](std::size_t i, auto add) {
    const std::size_t part = most_blocks > 1 ? i % tuning::columns_per_launch : 0;
    const reduce_memory own{
        static_cast<std::byte*>(all.partials) + part * most_blocks * total_bytes,
        all.counters + part, job.only(i, total_bytes).result};
    add({column_at(i), own, types[i]}, block_count_for(column_at(i), types[i]));
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
