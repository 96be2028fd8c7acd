// The sum of each arithmetic type, beside CUB on the same data and on aligned floats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "support/sums.hpp"

namespace bench {
namespace {

template <class T>
trial sum_trial(std::size_t offset, std::size_t size) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), size);
  const std::size_t bytes = size * sizeof(T);
  const device_sum<T> result;
  return {bytes,
          {"lanewise", [=] { numbers.reduce_into(*result.array, sum_of<T>{}); },
           sums<T>(numbers, result)},
          {plain_copy(bytes / 2, 0), cub_float(bytes, offset == 0 && sizeof(T) > 2 ? 1.00 : 0.97),
           cub_contender("cub", numbers, peer_goal)}};
}

template <class T>
void add_sums(const std::string& name, sizes reach = sizes::one) {
  for (const std::size_t offset : {0, 1}) {
    add_sizes({"sum/" + name + (offset == 0 ? "/aligned" : "/+1"), sizeof(T), reach},
              [=](std::size_t size) { return sum_trial<T>(offset, size); });
  }
}

}  // namespace

void add_sum_cases() {
  add_sums<bool>("bool");
  add_sums<std::int8_t>("int8");
  add_sums<std::uint8_t>("uint8", sizes::all);
  add_sums<std::int16_t>("int16");
  add_sums<std::uint16_t>("uint16");
  add_sums<std::int32_t>("int32");
  add_sums<std::uint32_t>("uint32");
  add_sums<std::int64_t>("int64");
  add_sums<std::uint64_t>("uint64");
  add_sums<__half>("half", sizes::all);
  add_sums<__nv_bfloat16>("bfloat16");
  add_sums<float>("float", sizes::all);
  add_sums<double>("double", sizes::all);
}

}  // namespace bench
