// The operations on rows on all of the CPU's cores, beside Thrust's OpenMP forms on a zip.
#include <thrust/copy.h>
#include <thrust/equal.h>
#include <thrust/gather.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "support/harness.hpp"

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace bench {
namespace {

using table = lanewise::soa<double, double, double, std::int64_t, float, std::uint8_t>;
using row_list = std::vector<std::uint32_t>;

constexpr std::size_t row_count = 1 << 22;
constexpr std::size_t table_bytes = 37 * row_count;
constexpr std::uint32_t cell_count = 1 << 18;

struct row_of {
  auto operator()(std::size_t i) const { return cuda::std::tuple(i * 3, i * 5, i * 7, i, i, i); }
};

struct workspace {
  table rows{row_count};
  table other{row_count};
  lanewise::device_array<bool> flags{row_count, lanewise::no_init};
  lanewise::device_array<std::uint32_t> keys{row_count, lanewise::no_init};
  lanewise::device_array<std::uint32_t> spare_keys{row_count, lanewise::no_init};
  lanewise::device_array<std::uint32_t> order{row_count, lanewise::no_init};
};

/// `result` is to start with the rows that were `origins`.
trial make_trial(const std::shared_ptr<workspace>& on, table workspace::* result,
                 const row_list& origins, const std::function<void()>& ours,
                 const std::function<void()>& by_thrust) {
  const auto check = [=](const std::function<void()>& run) {
    on->rows.generate(row_of{});
    on->other.fill(0, 0, 0, 0, 0, 0);
    run();
    table expected(origins.size());
    expected.generate([rows = origins.data()](std::size_t i) { return row_of{}(rows[i]); });
    return thrust::equal(expected.cbegin(), expected.cend(), ((*on).*result).cbegin());
  };
  return {2 * table_bytes, {"lanewise", ours, check}, {{"thrust", by_thrust, check, 1}}};
}

row_list all_rows() {
  row_list rows(row_count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

trial selection_trial(bool removes, double share) {
  const auto on = std::make_shared<workspace>();
  std::mt19937_64 random(1);
  row_list origins;
  for (std::uint32_t i = 0; i < row_count; ++i) {
    on->flags.data()[i] = std::bernoulli_distribution(share)(random);
    if (on->flags.data()[i] != removes) {
      origins.push_back(i);
    }
  }
  if (removes) {
    return make_trial(
        on, &workspace::rows, origins, [=] { on->rows.view().remove_if(on->flags); },
        [=] {
          thrust::remove_if(on->rows.begin(), on->rows.end(), on->flags.begin(),
                            cuda::std::identity{});
        });
  }
  return make_trial(
      on, &workspace::other, origins, [=] { on->other.view().select_from(on->rows, on->flags); },
      [=] {
        thrust::copy_if(on->rows.begin(), on->rows.end(), on->flags.begin(), on->other.begin(),
                        cuda::std::identity{});
      });
}

/// Thrust sorts the rows' numbers and gathers, which is faster than sorting the zip.
trial sort_trial(double strays) {
  const auto on = std::make_shared<workspace>();
  std::mt19937_64 random(2);
  std::uint32_t* const keys = on->keys.data();
  for (std::size_t i = 0; i < row_count; ++i) {
    keys[i] = std::bernoulli_distribution(strays)(random) ? random() % cell_count
                                                          : i * cell_count / row_count;
  }
  row_list origins = all_rows();
  std::sort(origins.begin(), origins.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(keys[a], a) < std::pair(keys[b], b);
  });
  const auto by_thrust = [=] {
    on->spare_keys.copy_from(on->keys);
    thrust::sequence(on->order.begin(), on->order.end());
    thrust::stable_sort_by_key(on->spare_keys.begin(), on->spare_keys.end(), on->order.begin());
    thrust::gather(on->order.begin(), on->order.end(), on->rows.begin(), on->other.begin());
    on->rows.swap(on->other);
  };
  const auto offsets = std::make_shared<lanewise::device_array<std::uint32_t>>();
  return make_trial(
      on, &workspace::rows, origins, [=] { on->rows.sort_by(on->keys, cell_count, *offsets); },
      by_thrust);
}

trial scatter_trial() {
  const auto on = std::make_shared<workspace>();
  row_list origins = all_rows();
  std::shuffle(origins.begin(), origins.end(), std::mt19937_64(3));
  for (std::uint32_t i = 0; i < row_count; ++i) {
    on->order.data()[origins[i]] = i;
  }
  return make_trial(
      on, &workspace::other, origins,
      [=] { on->other.scatter_from(on->rows, on->order, lanewise::unchecked); },
      [=] {
        thrust::scatter(on->rows.begin(), on->rows.end(), on->order.begin(), on->other.begin());
      });
}

trial rotate_trial(std::ptrdiff_t shift) {
  const auto on = std::make_shared<workspace>();
  row_list origins = all_rows();
  std::rotate(origins.begin(), origins.begin() + shift, origins.end());
  const auto three_reverses = [=] {
    thrust::reverse(on->rows.begin(), on->rows.begin() + shift);
    thrust::reverse(on->rows.begin() + shift, on->rows.end());
    thrust::reverse(on->rows.begin(), on->rows.end());
  };
  return make_trial(
      on, &workspace::rows, origins, [=] { on->rows.rotate_in_place(shift); }, three_reverses);
}

}  // namespace

void add_host_table_rows() {
  const auto add = [](const std::string& name, const std::function<trial()>& make) {
    add_row("host/rows/" + name, wall_time, [=] {
#if defined(_OPENMP)
      omp_set_num_threads(omp_get_num_procs());  // These rows come last.
#endif
      return make();
    });
  };
  add("remove_if/2%", [] { return selection_trial(true, 0.02); });
  add("select/50%", [] { return selection_trial(false, 0.5); });
  add("sort_by/5%_far", [] { return sort_trial(0.05); });
  add("sort_by/random", [] { return sort_trial(1); });
  add("scatter/random", scatter_trial);
  add("rotate/near", [] { return rotate_trial(12345); });
  add("rotate/far", [] { return rotate_trial(row_count / 3); });
}

}  // namespace bench
