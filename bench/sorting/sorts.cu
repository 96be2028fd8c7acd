// Sorting particles into 64 x 64 x 64 cells, beside Thrust's and CUB's ways to do it.
#include <thrust/copy.h>
#include <thrust/equal.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/bit>

#include "support/particles.hpp"

namespace bench {
namespace {

constexpr int cell_bits = 18;
constexpr std::uint32_t cell_count = 1 << cell_bits;

/// Sorted, but for a share of the rows. Those have gone to a neighbouring cell, or to any.
struct cell_of {
  std::size_t size;
  double strays;
  bool stray_far;

  __device__ std::uint32_t operator()(std::size_t i) const {
    const std::uint64_t bits = random_bits(i);
    const auto home = static_cast<std::uint32_t>(i * cell_count / size);
    if (static_cast<double>(bits >> 40) * 0x1p-24 >= strays) {
      return home;
    }
    const std::uint32_t step = 1U << 6 * (bits / 2 % 3);
    return (stray_far ? bits : bits % 2 == 0 ? home + step : home - step) % cell_count;
  }
};

enum class key_shape : unsigned char { nearly_sorted, random, equal, falling };

/// Cells of 16 rows. Where they are nearly sorted, 5% of the rows have gone to the next cell.
struct shaped_cells {
  std::size_t size;
  key_shape shape;

  [[nodiscard]] __host__ __device__ std::size_t count() const { return (size + 15) / 16; }

  __device__ std::uint32_t operator()(std::size_t i) const {
    switch (shape) {
      case key_shape::nearly_sorted:
        return (i / 16 + (random_bits(i) % 20 == 0 ? 1 : 0)) % count();
      case key_shape::random:
        return random_bits(i) % count();
      case key_shape::equal:
        return count() / 2;
      default:
        return (size - 1 - i) / 16;
    }
  }
};

/// The keys, their right order, and room for the peers' work.
struct sort_lists {
  index_array keys;
  index_array right_order;
  index_array sorted_keys;
  index_array numbers;
  index_array order;
  index_array offsets;

  template <class Cells>
  explicit sort_lists(Cells cells)
      : keys(cells.size), sorted_keys(cells.size), numbers(cells.size), order(cells.size) {
    thrust::tabulate(pooled(), keys.begin(), keys.end(), cells);
    sort_by_thrust();
    right_order.copy_from(order);
  }

  /// Thrust's sorts change their keys.
  void copy_keys() { sorted_keys.copy_from(keys); }

  void sort_by_thrust() {
    copy_keys();
    thrust::sequence(pooled(), order.begin(), order.end());
    thrust::stable_sort_by_key(pooled(), sorted_keys.begin(), sorted_keys.end(), order.begin());
  }
};

std::function<void()> sort_by_cub(const std::shared_ptr<sort_lists>& lists, int bits) {
  const auto sort = with_temporary([=](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(
        memory, bytes, lists->keys.data(), lists->sorted_keys.data(), lists->numbers.data(),
        lists->order.data(), static_cast<int>(lists->keys.size()), 0, bits);
  });
  return [=] {
    thrust::sequence(pooled(), lists->numbers.begin(), lists->numbers.end());
    sort();
  };
}

std::size_t sorted_bytes(cell_of cells) {
  return cells.size * (2 * particle_bytes + sizeof(std::uint32_t));
}

/// Ratios to a copy, and to Thrust's sort and gather.
struct sort_goals {
  double copy;
  double thrust = peer_goal;
};

trial sort_from_trial(cell_of cells, sort_goals goals) {
  const auto lists = std::make_shared<sort_lists>(cells);
  const auto source = make_room<particle_table>(cells.size);
  const auto target = make_room<particle_table>(cells.size);
  const checker check =
      turns(columns_of(source->view()), chosen(columns_of(target->view()), lists->right_order));
  const auto gather = [=] { gather_rows(*target, *source, lists->order.data(), cells.size); };
  const auto cub_sort = sort_by_cub(lists, cell_bits);
  return {sorted_bytes(cells),
          {"lanewise", [=] { target->sort_from(*source, lists->keys, cell_count, lists->offsets); },
           check},
          {plain_copy(cells.size * particle_bytes, goals.copy),
           {"thrust-gather", [=] { lists->sort_by_thrust(), gather(); }, check, goals.thrust},
           {"cub-gather", [=] { cub_sort(), gather(); }, check, peer_goal}}};
}

/// The peers, too, leave the rows in the table's own memory.
trial sort_by_trial(cell_of cells, bool saves_memory, sort_goals goals) {
  const auto lists = std::make_shared<sort_lists>(cells);
  const auto table = make_room<particle_table>(cells.size);
  const auto spare = make_room<particle_table>(cells.size);
  const checker check = [=](const std::function<void()>& run) {
    turns(columns_of(table->view()), {})(run);
    return all_hold(chosen(columns_of(table->view()), lists->right_order));
  };
  const auto ours = [=] {
    saves_memory ? table->sort_by(lists->keys, cell_count, lists->offsets, lanewise::low_memory)
                 : table->sort_by(lists->keys, cell_count, lists->offsets);
  };
  const auto gather_and_copy = [=] {
    gather_rows(*spare, *table, lists->order.data(), cells.size);
    for_each_column(table->view(), spare->view(),
                    [=](auto to, auto from) { thrust::copy_n(pooled(), from, cells.size, to); });
  };
  const auto sort_zip = [=] {
    lists->copy_keys();
    thrust::stable_sort_by_key(pooled(), lists->sorted_keys.begin(), lists->sorted_keys.end(),
                               table->begin());
  };
  const auto cub_sort = sort_by_cub(lists, cell_bits);
  return {
      sorted_bytes(cells),
      {"lanewise", ours, check},
      {plain_copy(cells.size * particle_bytes, goals.copy),
       {"thrust-zip", sort_zip, check, peer_goal},
       {"thrust-gather", [=] { lists->sort_by_thrust(), gather_and_copy(); }, check, goals.thrust},
       {"cub-gather", [=] { cub_sort(), gather_and_copy(); }, check, peer_goal}}};
}

checker order_check(const std::shared_ptr<sort_lists>& lists) {
  return [=](const std::function<void()>& run) {
    lists->order.fill(0);
    run();
    return thrust::equal(pooled(), lists->order.begin(), lists->order.end(),
                         lists->right_order.begin());
  };
}

trial argsort_trial(bool has_bins) {
  const auto lists = std::make_shared<sort_lists>(cell_of{many_particles, 1, true});
  const checker check = order_check(lists);
  const auto ours = [=] {
    has_bins ? lists->order.argsort_from(lists->keys, cell_count, lists->offsets)
             : lists->order.argsort_from(lists->keys);
  };
  return {2 * many_particles * sizeof(std::uint32_t),
          {"lanewise", ours, check},
          {{"thrust", [=] { lists->sort_by_thrust(); }, check, peer_goal},
           {"cub", sort_by_cub(lists, has_bins ? cell_bits : 32), check, peer_goal}}};
}

struct random_double {
  __device__ double operator()(std::size_t i) const {
    return static_cast<double>(static_cast<std::int64_t>(random_bits(i)));
  }
};

trial double_argsort_trial() {
  const auto lists = std::make_shared<sort_lists>(cell_of{many_particles, 1, true});
  const auto keys = std::make_shared<lanewise::soa<double, double>>(many_particles);
  thrust::tabulate(pooled(), keys->first().begin(), keys->first().end(), random_double{});
  const auto sort = with_temporary([=](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(memory, bytes, keys->first().data(),
                                           keys->second().data(), lists->numbers.data(),
                                           lists->order.data(), static_cast<int>(many_particles));
  });
  const auto by_cub = [=] {
    thrust::sequence(pooled(), lists->numbers.begin(), lists->numbers.end());
    sort();
  };
  by_cub();
  lists->right_order.copy_from(lists->order);
  const checker check = order_check(lists);
  return {many_particles * (sizeof(double) + sizeof(std::uint32_t)),
          {"lanewise", [=] { lists->order.argsort_from(keys->first()); }, check},
          {{"cub", by_cub, check, peer_goal}}};
}

trial shaped_argsort_trial(shaped_cells cells, bool is_checked, double goal) {
  const auto lists = std::make_shared<sort_lists>(cells);
  const checker check = order_check(lists);
  const auto ours = [=] {
    is_checked ? lists->order.argsort_from(lists->keys, cells.count(), lists->offsets)
               : lists->order.argsort_from(lists->keys, cells.count(), lists->offsets,
                                           lanewise::unchecked);
  };
  return {2 * cells.size * sizeof(std::uint32_t),
          {"lanewise", ours, check},
          {{"cub", sort_by_cub(lists, cuda::std::bit_width(cells.count() - 1)), check, goal}}};
}

void add_shaped_argsort_cases() {
  const std::pair<const char*, key_shape> shapes[] = {{"nearly_sorted", key_shape::nearly_sorted},
                                                      {"random", key_shape::random},
                                                      {"equal", key_shape::equal},
                                                      {"falling", key_shape::falling}};
  for (const auto& [name, shape] : shapes) {
    for (const std::size_t size : {1000, 10'000, 1 << 17, 400'000, 1'000'000, 1 << 22, 1 << 24}) {
      const bool should_lead = shape == key_shape::nearly_sorted && size <= 1'000'000;
      const double goal = !should_lead ? 0.9 : size <= few_particles ? 1.5 : 1.15;
      const auto add = [&, cells = shaped_cells{size, shape}](const std::string& row,
                                                              bool is_checked) {
        add_case(row + "/" + std::to_string(size),
                 size <= 1'000'000 ? time_per_call : time_with_waits,
                 [=] { return shaped_argsort_trial(cells, is_checked, goal); });
      };
      add(std::string("argsort/cells/") + name, true);
      if (shape == key_shape::nearly_sorted) {
        add("argsort/cells/unchecked", false);
      }
    }
  }
}

}  // namespace

void add_sort_cases() {
  const auto add = [](const std::string& name, cell_of cells, sort_goals apart,
                      sort_goals in_place) {
    add_particle_case("sort_from/" + name, cells.size,
                      [=] { return sort_from_trial(cells, apart); });
    add_particle_case("sort_by/" + name, cells.size,
                      [=] { return sort_by_trial(cells, false, in_place); });
  };
  add("5%_near", {many_particles, 0.05, false}, {0.65}, {0.4});
  add("5%_far", {many_particles, 0.05, true}, {0.55}, {0.35});
  add("30%_far", {many_particles, 0.3, true}, {0}, {0});
  add("random", {many_particles, 1, true}, {0.28}, {0.28});
  add("5%_near", {few_particles, 0.05, false}, {0, 1.3}, {0, 1.3});
  for (const bool is_far : {false, true}) {
    add_particle_case(is_far ? "sort_by/5%_far/low_memory" : "sort_by/5%_near/low_memory",
                      many_particles,
                      [=] { return sort_by_trial({many_particles, 0.05, is_far}, true, {0.35}); });
  }
  add_particle_case("argsort/bins", many_particles, [] { return argsort_trial(true); });
  add_particle_case("argsort/any", many_particles, [] { return argsort_trial(false); });
  add_particle_case("argsort/double", many_particles, double_argsort_trial);
  add_shaped_argsort_cases();
}

}  // namespace bench
