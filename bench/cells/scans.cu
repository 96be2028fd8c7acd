// `scan_from` and `offsets_from`, beside CUB's scan, whose floating-point bits differ from run to
// run.
#include <thrust/equal.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include <cub/device/device_scan.cuh>

#include "support/sums.hpp"

namespace bench {
namespace {

constexpr double scan_goal = 0.7;

/// From 0 to 7, so that the total of 1 GiB fits an `int`.
template <class T>
struct small_number {
  __device__ T operator()(std::size_t i) const { return static_cast<T>(random_bits(i) >> 61); }
};

template <class T>
struct is_close {
  __device__ bool operator()(T found, std::int64_t expected) const {
    const double error = std::is_same_v<T, float> ? 1e-3 * static_cast<double>(expected) : 0;
    return fabs(static_cast<double>(found) - static_cast<double>(expected)) <= error;
  }
};

/// Offsets start with a zero.
template <class T, bool AsOffsets>
trial scan_trial() {
  constexpr std::size_t size = gibibyte / sizeof(T);
  const auto numbers = span_at<T>(arena(0), size + 1);
  const auto sums = span_at<T>(arena(1), size + (AsOffsets ? 1 : 0));
  numbers.generate(small_number<T>{});
  const auto expected = std::make_shared<lanewise::device_array<std::int64_t>>(size + 2);
  const auto whole = thrust::make_transform_iterator(numbers.begin(), widen<T, std::int64_t>{});
  thrust::inclusive_scan(thrust::device, whole, whole + size, expected->begin() + 1);
  const checker check = [=](const std::function<void()>& run) {
    sums.fill(-1);
    run();
    return thrust::equal(thrust::device, sums.begin(), sums.end(),
                         expected->begin() + (AsOffsets ? 0 : 1), is_close<T>{});
  };

  const auto by_cub = with_scratch([=](void* scratch, std::size_t& bytes) {
    const auto count = static_cast<int>(sums.size());
    require(
        AsOffsets
            ? cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers.data(), sums.data(), count)
            : cub::DeviceScan::InclusiveSum(scratch, bytes, numbers.data(), sums.data(), count));
  });
  const auto ours = [=] {
    if constexpr (AsOffsets) {
      sums.offsets_from(numbers.subspan(0, size));
    } else {
      sums.scan_from(numbers.subspan(0, size));
    }
  };
  return {2 * gibibyte, {"lanewise", ours, check}, {{"cub", by_cub, check, scan_goal}}};
}

}  // namespace

void add_scan_cases() {
  add_case("offsets/int/1GiB", time_with_waits, scan_trial<int, true>);
  add_case("offsets/int64/1GiB", time_with_waits, scan_trial<std::int64_t, true>);
  add_case("scan/int/1GiB", time_with_waits, scan_trial<int, false>);
  add_case("scan/float/1GiB", time_with_waits, scan_trial<float, false>);
  add_case("scan/double/1GiB", time_with_waits, scan_trial<double, false>);
}

}  // namespace bench
