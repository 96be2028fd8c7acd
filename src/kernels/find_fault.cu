// Finds the first bad index or offset, as a reduction to the least position.
#include <climits>
#include <cstdint>
#include <lanewise/detail/kernels/reduce.hpp>

#include "kernels/kernels.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct first_fault {
  using total = std::uint64_t;
  static constexpr bool is_light = true;
  static constexpr bool is_order_free = true;
  static constexpr std::size_t max_blocks = tuning::search_max_blocks;

  std::uint64_t limit;

  [[nodiscard]] LANEWISE_DEVICE int map(int place, std::uint64_t position) const {
    return position >= limit ? place : INT_MAX;
  }

  [[nodiscard]] static LANEWISE_DEVICE int map(int place, std::uint64_t earlier,
                                               std::uint64_t later) {
    return later < earlier ? place : INT_MAX;
  }

  [[nodiscard]] static LANEWISE_DEVICE total widen(int place, std::size_t first) {
    return place == INT_MAX ? nowhere : first + place;
  }

  template <class T>
  LANEWISE_DEVICE T operator()(T a, T b) const {
    return lesser(a, b);
  }

  static LANEWISE_DEVICE void store(void* result, total first) {
    *static_cast<total*>(result) = first;
  }
};

}  // namespace

void launch_find_beyond(const call& caller, const reduce_job& job, std::uint64_t limit) {
  if (position_list::of(job.inputs[0]).is_wide) {
    launch_fold<std::uint64_t>(caller, job, first_fault{limit});
  } else {
    launch_fold<std::uint32_t>(caller, job, first_fault{limit});
  }
}

void launch_find_fall(const call& caller, const reduce_job& job) {
  if (position_list::of(job.inputs[0]).is_wide) {
    launch_fold<std::uint64_t, std::uint64_t>(caller, job, first_fault{});
  } else {
    launch_fold<std::uint32_t, std::uint32_t>(caller, job, first_fault{});
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
