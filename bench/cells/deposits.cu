// Adding into cells repeatably, beside `atomicAdd`, whose bits differ from run to run.
#include "support/cloud_in_cell.hpp"
#include "support/peers.hpp"
#include "support/sums.hpp"
#include "support/tables.hpp"

namespace bench {
namespace {

template <class T>
using array = lanewise::device_array<T>;

template <class T>
struct atomic_grid {
  T* cells;
  __device__ void add(std::size_t cell, T value) const { atomicAdd(cells + cell, value); }
};

/// Adds in `double`, for a reference.
struct precise_grid {
  double* cells;
  __device__ void add(std::size_t cell, double value) const { atomicAdd(cells + cell, value); }
};

struct differs {
  double tolerance;
  __device__ int operator()(double found, double expected) const {
    return fabs(found - expected) <= tolerance * (expected + 1) ? 0 : 1;
  }
};

template <class T>
bool is_near(const array<T>& found, const array<double>& expected, double tolerance) {
  return lanewise::soa_span(found.view(), expected.view())
             .transform_reduce(0, lanewise::maximum{}, differs{tolerance}) == 0;
}

/// Checks that a run adds `expected` to `cells`.
template <class T>
checker adds(const std::shared_ptr<array<T>>& cells, const std::shared_ptr<array<double>>& expected,
             double tolerance) {
  return [=](const std::function<void()>& run) {
    cells->fill(0);
    run();
    return is_near(*cells, *expected, tolerance);
  };
}

// A million `float`s that are added one at a time come out some percent off.
constexpr double own_tolerance = 1e-7;
constexpr double atomic_tolerance = 0.05;

struct random_cell {
  std::size_t cell_count;
  __device__ std::uint32_t operator()(std::size_t i) const { return random_bits(~i) % cell_count; }
};

template <class T, class Grid>
struct deposit_pair {
  Grid grid;
  const T* values;
  const std::uint32_t* indices;
  __device__ void operator()(std::size_t i) const { grid.add(indices[i], values[i]); }
};

template <class T>
trial scatter_trial(std::size_t cell_count, bool is_sorted, double goal) {
  constexpr std::size_t size = 1 << 26;
  const auto pairs = make_room<lanewise::soa<T, std::uint32_t>>(size);
  const auto values = pairs->first();
  const auto indices = pairs->second();
  values.generate(random_number<T>{});
  indices.generate(random_cell{cell_count});
  if (is_sorted) {
    indices.sort_by(indices);
  }
  const auto expected = std::make_shared<array<double>>(cell_count);
  thrust_loop(size,
              deposit_pair<T, precise_grid>{{expected->data()}, values.data(), indices.data()}, {})
      .run();

  const auto cells = make_room<array<T>>(cell_count);
  const auto add = [=](auto... tags) {
    return [=] { cells->scatter_add_from(pairs->first(), pairs->second(), tags...); };
  };
  contender atomics = yardstick(thrust_loop(
      size, deposit_pair<T, atomic_grid<T>>{{cells->data()}, values.data(), indices.data()},
      adds(cells, expected, atomic_tolerance), "atomicAdd"));
  atomics.goal = goal;
  const checker check = adds(cells, expected, own_tolerance);
  return {size * (sizeof(T) + sizeof(std::uint32_t)) + 2 * cell_count * sizeof(T),
          {"lanewise", add(lanewise::unchecked), check},
          {atomics, yardstick({"checked", add(), check})}};
}

template <class T>
struct random_particle {
  int side;

  __device__ thrust::tuple<T, T, T, T> operator()(std::size_t i) const {
    const random_number<T> next;
    return {side * next(4 * i), side * next(4 * i + 1), side * next(4 * i + 2), next(4 * i + 3)};
  }
};

template <class T>
trial deposit_trial(int side, bool is_sorted, double goal) {
  constexpr std::size_t size = 1 << 24;
  const auto particles = make_room<lanewise::soa<T, T, T, T>>(size);
  particles->generate(random_particle<T>{side});
  if (is_sorted) {
    array<int> keys;
    keys.transform_from(cell_of_particle{side}, *particles);
    particles->sort_by(keys);
  }
  const auto deposit = [=](auto grid) {
    std::as_const(*particles).for_each(cloud_in_cell<T, decltype(grid)>{grid, side});
  };
  const auto expected = std::make_shared<array<double>>(side * side * side);
  deposit(precise_grid{expected->data()});

  const auto cells = make_room<array<T>>(expected->size());
  const auto fixed = std::make_shared<lanewise::fixed_point_array<T>>(expected->size(), 1);
  const checker check = [=](const std::function<void()>& run) {
    fixed->zero();
    run();
    fixed->copy_to(*cells);
    return is_near(*cells, *expected, own_tolerance);
  };
  return {4 * size * sizeof(T),
          {"lanewise", [=] { deposit(fixed->view()); }, check},
          {yardstick({"atomicAdd", [=] { deposit(atomic_grid<T>{cells->data()}); },
                      adds(cells, expected, atomic_tolerance), goal})}};
}

template <class T>
struct add_to_own_cell {
  lanewise::fixed_point_span<T> grid;
  __device__ void operator()(T value, std::uint32_t cell) const { grid.add(cell, value); }
};

constexpr std::size_t grid_adds = 1 << 24;

/// A run zeroes the grid, adds values in random order, and rounds the cells.
template <class T>
contender grid_entrant(const char* name, std::size_t cell_count, double goal) {
  const auto pairs = make_room<lanewise::soa<T, std::uint32_t>>(grid_adds);
  pairs->first().generate(random_number<T>{});
  pairs->second().generate(random_cell{cell_count});
  const auto expected = std::make_shared<array<double>>(cell_count);
  thrust_loop(grid_adds,
              deposit_pair<T, precise_grid>{
                  {expected->data()}, pairs->first().data(), pairs->second().data()},
              {})
      .run();
  const auto cells = make_room<array<T>>(cell_count);
  const auto fixed = std::make_shared<lanewise::fixed_point_array<T>>(cell_count, 1);
  const auto run = [=] {
    fixed->zero();
    pairs->for_each(add_to_own_cell<T>{fixed->view()});
    fixed->copy_to(*cells);
  };
  return {name, run, adds(cells, expected, own_tolerance), goal};
}

template <class T>
trial small_grid_trial(std::size_t cell_count) {
  return {grid_adds * (sizeof(T) + sizeof(std::uint32_t)),
          grid_entrant<T>("lanewise", cell_count, 0),
          {yardstick(grid_entrant<T>("10^5-cells", 100'000, 0.6))}};
}

/// Ratios to `atomicAdd`.
struct goals {
  double sorted_deposit;
  double random_deposit;
  double sorted_scatter;
  double random_scatter;
};

template <class T>
void add_for(const std::string& type, goals aim) {
  for (const std::size_t count : {1, 2, 5, 16, 64, 500, 4096}) {
    add_case("small_grid/" + type + "/" + std::to_string(count) + "_cells/2^24", time_with_waits,
             [=] { return small_grid_trial<T>(count); });
  }
  for (const bool is_sorted : {true, false}) {
    const std::string name = type + (is_sorted ? "/sorted/" : "/random/");
    for (const int side : {64, 128, 256}) {
      const double goal = side != 128 ? 0 : is_sorted ? aim.sorted_deposit : aim.random_deposit;
      add_case(
          "deposit/" + name + std::to_string((1 << 24) / (side * side * side)) + "_a_cell/2^24",
          time_with_waits, [=] { return deposit_trial<T>(side, is_sorted, goal); });
    }
    for (const int bits : {5, 10, 13, 16, 20, 22, 24, 26}) {
      const double goal = bits == 20 ? (is_sorted ? aim.sorted_scatter : aim.random_scatter)
                          : bits == 10 && !is_sorted ? 1.0
                                                     : 0.23;
      add_case("scatter_add/" + name + "2^" + std::to_string(bits) + "_cells/2^26", time_with_waits,
               [=] { return scatter_trial<T>(std::size_t{1} << bits, is_sorted, goal); });
    }
  }
}

}  // namespace

void add_deposit_cases() {
  add_for<float>("float", {2.0, 0.95, 3.5, 0.4});
  add_for<double>("double", {1.5, 0.45, 2.0, 0.3});
}

}  // namespace bench
