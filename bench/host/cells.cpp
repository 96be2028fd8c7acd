// Sums by cell on the CPU. The peers' floating-point sums are not repeatable in the way that ours
// are.
#include <thrust/scan.h>

#include <cstdint>
#include <cuda/atomic>
#include <numeric>

#include "host/host.hpp"

namespace bench {
namespace {

constexpr std::size_t value_count = array_bytes / sizeof(float);

trial offsets_trial() {
  arrays on;
  const auto counts =
      on.input_of<int>(value_count, [](std::size_t i) { return random_bits(i) % 16; });
  const auto offsets = on.output<int>(counts.size() + 1);
  int* const end = counts.data() + counts.size();
  return on.race(2 * array_bytes, {[=] { offsets.offsets_from(counts, lanewise::unchecked); },
                                   [=] {
                                     std::inclusive_scan(counts.data(), end, offsets.data() + 1);
                                     offsets[0] = 0;
                                   },
                                   [=] {
                                     thrust::inclusive_scan(thrust::device, counts.data(), end,
                                                            offsets.data() + 1);
                                     offsets[0] = 0;
                                   }});
}

trial segment_trial(std::size_t mean) {
  arrays on;
  const auto values = on.input_of<float>(value_count, small_number);
  const auto offsets = random_offsets(on, values.size(), mean);
  const auto sums = on.output<float>(offsets.size() - 1);
  return on.race(
      array_bytes + 2 * sums.size() * sizeof(float),
      beside_loops(
          [=] { sums.reduce_segments_from(values, offsets, lanewise::unchecked); }, sums.size(),
          [=](std::size_t i) {
            sums[i] = std::reduce(values.data() + offsets[i], values.data() + offsets[i + 1]);
          }));
}

trial row_trial(std::size_t width) {
  arrays on;
  const auto sums = on.output<float>(value_count / width);
  const auto values = on.input_of<float>(sums.size() * width, small_number);
  return on.race(array_bytes + sums.size() * sizeof(float),
                 beside_loops([=] { sums.reduce_rows_from(values, width); }, sums.size(),
                              [=](std::size_t i) {
                                sums[i] = std::reduce(values.data() + i * width,
                                                      values.data() + (i + 1) * width);
                              }));
}

template <class T>
trial scatter_add_trial(bool is_sorted) {
  constexpr std::size_t size = value_count / 4;
  constexpr std::size_t cell_count = size / 64;
  arrays on;
  const auto values = on.input_of<T>(size, small_number);
  const auto indices = on.input_of<int>(
      size, [=](std::size_t i) { return is_sorted ? i / 64 : random_bits(~i) % cell_count; });
  const auto cells = on.output<T>(cell_count);
  return on.race(size * (sizeof(T) + sizeof(int)),
                 {[=] { cells.scatter_add_from(values, indices, lanewise::unchecked); },
                  plain_loop(size, [=](std::size_t i) { cells[indices[i]] += values[i]; }),
                  thrust_loop(size,
                              [=](std::size_t i) {
                                cuda::atomic_ref<T>(cells[indices[i]])
                                    .fetch_add(values[i], cuda::memory_order_relaxed);
                              })},
                 [=] { cells.fill(0); });
}

}  // namespace

void add_host_cell_rows() {
  add_host_row("offsets/int32", offsets_trial);
  for (const std::size_t length : {4, 32, 1000}) {
    add_host_row("segment_sums/" + std::to_string(length), [=] { return segment_trial(length); });
    add_host_row("row_sums/" + std::to_string(length), [=] { return row_trial(length); });
  }
  for (const bool is_sorted : {true, false}) {
    const std::string order = is_sorted ? "/sorted" : "/random";
    add_host_row("scatter_add/int32" + order, [=] { return scatter_add_trial<int>(is_sorted); });
    add_host_row("scatter_add/float" + order, [=] { return scatter_add_trial<float>(is_sorted); });
  }
}

}  // namespace bench
