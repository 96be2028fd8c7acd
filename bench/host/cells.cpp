// Sums by cell on the CPU. The peers' floating-point sums are not repeatable in the way that ours
// are.
#include <thrust/scan.h>

#include <cstdint>
#include <cuda/atomic>
#include <numeric>

#include "host/host.hpp"
#include "support/cloud_in_cell.hpp"

namespace bench {
namespace {

std::size_t value_count() { return array_bytes() / sizeof(float); }

trial offsets_trial() {
  arrays on;
  const auto counts =
      on.input_of<int>(value_count(), [](std::size_t i) { return random_bits(i) % 16; });
  const auto offsets = on.output<int>(counts.size() + 1);
  int* const end = counts.data() + counts.size();
  return on.race(2 * array_bytes(), {[=] { offsets.offsets_from(counts, lanewise::unchecked); },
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
  const auto values = on.input_of<float>(value_count(), small_number);
  const auto offsets = random_offsets(on, values.size(), mean);
  const auto sums = on.output<float>(offsets.size() - 1);
  return on.race(
      array_bytes() + 2 * sums.size() * sizeof(float),
      beside_loops(
          [=] { sums.reduce_segments_from(values, offsets, lanewise::unchecked); }, sums.size(),
          [=](std::size_t i) {
            sums[i] = std::reduce(values.data() + offsets[i], values.data() + offsets[i + 1]);
          }));
}

trial row_trial(std::size_t width) {
  arrays on;
  const auto sums = on.output<float>(value_count() / width);
  const auto values = on.input_of<float>(sums.size() * width, small_number);
  return on.race(array_bytes() + sums.size() * sizeof(float),
                 beside_loops([=] { sums.reduce_rows_from(values, width); }, sums.size(),
                              [=](std::size_t i) {
                                sums[i] = std::reduce(values.data() + i * width,
                                                      values.data() + (i + 1) * width);
                              }));
}

template <class T>
struct plain_grid {
  device_span<T> cells;
  void add(std::size_t cell, T value) const { cells[cell] += value; }
};

template <class T>
struct atomic_grid {
  device_span<T> cells;
  void add(std::size_t cell, T value) const {
    cuda::atomic_ref<T>(cells[cell]).fetch_add(value, cuda::memory_order_relaxed);
  }
};

template <class T>
trial scatter_add_trial(bool is_sorted) {
  const std::size_t size = value_count() / 4;
  const std::size_t cell_count = size / 64;
  arrays on;
  const auto values = on.input_of<T>(size, small_number);
  const auto indices = on.input_of<int>(
      size, [=](std::size_t i) { return is_sorted ? i / 64 : random_bits(~i) % cell_count; });
  const auto cells = on.output<T>(cell_count);
  const auto add_to = [=](auto grid) {
    return [=](std::size_t i) { grid.add(indices[i], values[i]); };
  };
  return on.race(size * (sizeof(T) + sizeof(int)),
                 {[=] { cells.scatter_add_from(values, indices, lanewise::unchecked); },
                  plain_loop(size, add_to(plain_grid<T>{cells})),
                  thrust_loop(size, add_to(atomic_grid<T>{cells}))},
                 [=] { cells.fill(0); });
}

/// Eight particles a cell. They lie on sixteenths, so that every order of adding is exact.
template <class T, int Side>
trial deposit_on_cube_trial(bool is_sorted) {
  constexpr std::size_t cell_count = std::size_t{Side} * Side * Side;
  constexpr std::size_t size = 8 * cell_count;
  arrays on;
  const auto axis = [&](std::size_t which) {
    return on.input_of<T>(
        size, [=](std::size_t i) { return random_bits(3 * i + which) % (16 * Side) / T{16}; });
  };
  const lanewise::soa_span particles(axis(0), axis(1), axis(2), on.input_of<T>(size, small_number));
  if (is_sorted) {
    lanewise::device_array<int> keys;
    keys.transform_from(cell_of_particle{Side}, particles);
    particles.sort_by(keys);
  }
  const auto deposit_on = [columns = particles.data()](auto grid) {
    return [=](std::size_t i) {
      const auto [x, y, z, charge] = columns;
      cloud_in_cell<T, decltype(grid)>{grid, Side}(x[i], y[i], z[i], charge[i]);
    };
  };
  const auto cells = on.output<T>(cell_count);
  const auto from_zero = [=](const action& deposit) {
    return [=] {
      cells.fill(0);
      deposit();
    };
  };
  const auto ours = [=, fixed = std::make_shared<lanewise::fixed_point_array<T>>(cell_count, 1)] {
    fixed->zero();
    particles.for_each(cloud_in_cell<T, lanewise::fixed_point_span<T>>{fixed->view(), Side});
    fixed->copy_to(cells);
  };
  return on.race(4 * size * sizeof(T),
                 {ours, from_zero(plain_loop(size, deposit_on(plain_grid<T>{cells}))),
                  from_zero(thrust_loop(size, deposit_on(atomic_grid<T>{cells})))});
}

/// The peers' loops gain from a side that is known when they are compiled.
template <class T>
trial deposit_trial(bool is_sorted) {
  return array_bytes() == cached_bytes ? deposit_on_cube_trial<T, 32>(is_sorted)
                                       : deposit_on_cube_trial<T, 64>(is_sorted);
}

}  // namespace

void add_host_cell_cases() {
  add_host_case("offsets/int32", offsets_trial);
  for (const std::size_t length : {4, 32, 1000}) {
    add_host_case("segment_sums/" + std::to_string(length), [=] { return segment_trial(length); });
    add_host_case("row_sums/" + std::to_string(length), [=] { return row_trial(length); });
  }
  for (const bool is_sorted : {true, false}) {
    const std::string order = is_sorted ? "/sorted" : "/random";
    add_host_case("scatter_add/int32" + order, [=] { return scatter_add_trial<int>(is_sorted); });
    add_host_case("scatter_add/float" + order, [=] { return scatter_add_trial<float>(is_sorted); });
    add_host_case("deposit/float" + order, [=] { return deposit_trial<float>(is_sorted); });
    add_host_case("deposit/double" + order, [=] { return deposit_trial<double>(is_sorted); });
  }
}

}  // namespace bench
