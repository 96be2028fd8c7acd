// The operations on rows on the CPU. Thrust works on a zip, and the standard library on each
// column.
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
#include <tuple>
#include <utility>
#include <vector>

#include "host/host.hpp"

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
                 const row_list& origins, const ways& all) {
  const auto check = [=](const action& run) {
    on->rows.generate(row_of{});
    on->other.fill(0, 0, 0, 0, 0, 0);
    run();
    table expected(origins.size());
    expected.generate([rows = origins.data()](std::size_t i) { return row_of{}(rows[i]); });
    return thrust::equal(expected.cbegin(), expected.cend(), ((*on).*result).cbegin());
  };
  return host_trial(2 * table_bytes, all, check);
}

/// Calls `use` with the data of each column of `rows`, and of the same one of `other`.
template <class Use, std::size_t... Is>
void each_column(workspace& on, Use use, std::index_sequence<Is...> /*all*/) {
  (use(on.rows.column<Is>().data(), on.other.column<Is>().data()), ...);
}

template <class Use>
action by_column(const std::shared_ptr<workspace>& on, Use use) {
  return [=] { each_column(*on, use, std::make_index_sequence<6>{}); };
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
  const auto is_flagged_in = [flags = on->flags.data()](const auto* column) {
    return [=](const auto& element) { return flags[&element - column]; };
  };
  if (removes) {
    return make_trial(on, &workspace::rows, origins,
                      {[=] { on->rows.view().remove_if(on->flags); },
                       by_column(on,
                                 [=](auto* column, auto* /*other*/) {
                                   std::ignore = std::remove_if(column, column + row_count,
                                                                is_flagged_in(column));
                                 }),
                       [=] {
                         thrust::remove_if(on->rows.begin(), on->rows.end(), on->flags.begin(),
                                           cuda::std::identity{});
                       }});
  }
  return make_trial(on, &workspace::other, origins,
                    {[=] { on->other.view().select_from(on->rows, on->flags); },
                     by_column(on,
                               [=](auto* column, auto* other) {
                                 std::copy_if(column, column + row_count, other,
                                              is_flagged_in(column));
                               }),
                     [=] {
                       thrust::copy_if(on->rows.begin(), on->rows.end(), on->flags.begin(),
                                       on->other.begin(), cuda::std::identity{});
                     }});
}

/// The peers sort the rows' numbers and gather, which is faster than sorting the zip.
trial sort_trial(double strays) {
  const auto on = std::make_shared<workspace>();
  std::mt19937_64 random(2);
  std::uint32_t* const keys = on->keys.data();
  for (std::size_t i = 0; i < row_count; ++i) {
    keys[i] = std::bernoulli_distribution(strays)(random) ? random() % cell_count
                                                          : i * cell_count / row_count;
  }
  row_list origins(row_count);
  const auto sort_numbers = [=](std::uint32_t* numbers) {
    std::iota(numbers, numbers + row_count, 0);
    std::sort(numbers, numbers + row_count, [=](std::uint32_t a, std::uint32_t b) {
      return std::pair(keys[a], a) < std::pair(keys[b], b);
    });
  };
  sort_numbers(origins.data());
  std::uint32_t* const order = on->order.data();
  const auto by_standard = [=, gather = by_column(on, [=](auto* column, auto* other) {
                                 std::transform(order, order + row_count, other,
                                                [=](std::uint32_t row) { return column[row]; });
                               })] {
    sort_numbers(order);
    gather();
    on->rows.swap(on->other);
  };
  const auto by_thrust = [=] {
    on->spare_keys.copy_from(on->keys);
    thrust::sequence(on->order.begin(), on->order.end());
    thrust::stable_sort_by_key(on->spare_keys.begin(), on->spare_keys.end(), on->order.begin());
    thrust::gather(on->order.begin(), on->order.end(), on->rows.begin(), on->other.begin());
    on->rows.swap(on->other);
  };
  const auto offsets = std::make_shared<lanewise::device_array<std::uint32_t>>();
  return make_trial(
      on, &workspace::rows, origins,
      {[=] { on->rows.sort_by(on->keys, cell_count, *offsets); }, by_standard, by_thrust});
}

trial scatter_trial() {
  const auto on = std::make_shared<workspace>();
  row_list origins = all_rows();
  std::shuffle(origins.begin(), origins.end(), std::mt19937_64(3));
  for (std::uint32_t i = 0; i < row_count; ++i) {
    on->order.data()[origins[i]] = i;
  }
  return make_trial(on, &workspace::other, origins,
                    {[=] { on->other.scatter_from(on->rows, on->order, lanewise::unchecked); },
                     by_column(on,
                               [order = on->order.data()](auto* column, auto* other) {
                                 for (std::size_t i = 0; i < row_count; ++i) {
                                   other[order[i]] = column[i];
                                 }
                               }),
                     [=] {
                       thrust::scatter(on->rows.begin(), on->rows.end(), on->order.begin(),
                                       on->other.begin());
                     }});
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
  return make_trial(on, &workspace::rows, origins,
                    {[=] { on->rows.rotate_in_place(shift); },
                     by_column(on,
                               [=](auto* column, auto* /*other*/) {
                                 std::rotate(column, column + shift, column + row_count);
                               }),
                     three_reverses});
}

}  // namespace

void add_host_table_rows() {
  add_host_row("remove_if/2%", [] { return selection_trial(true, 0.02); });
  add_host_row("select/50%", [] { return selection_trial(false, 0.5); });
  add_host_row("sort_by/5%_far", [] { return sort_trial(0.05); });
  add_host_row("sort_by/random", [] { return sort_trial(1); });
  add_host_row("scatter/random", scatter_trial);
  add_host_row("rotate/near", [] { return rotate_trial(12345); });
  add_host_row("rotate/far", [] { return rotate_trial(row_count / 3); });
}

}  // namespace bench
