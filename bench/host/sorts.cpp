// Sorting, permuting and scattering rows on the CPU.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <algorithm>
#include <random>

#include "host/table.hpp"

namespace bench {
namespace {

std::size_t bin_count() { return row_count() / 16; }

/// Ascending keys, but for a share of random ones.
std::shared_ptr<workspace> with_keys(double strays) {
  auto on = std::make_shared<workspace>();
  std::mt19937_64 random(2);
  for (std::size_t i = 0; i < row_count(); ++i) {
    on->keys.data()[i] = std::bernoulli_distribution(strays)(random)
                             ? random() % bin_count()
                             : i * bin_count() / row_count();
  }
  return on;
}

/// From `keys` to `order`.
ways argsorts(const std::shared_ptr<workspace>& on) {
  return {[=] { on->order.argsort_from(on->keys, bin_count(), on->offsets); },
          [=, keys = on->keys.data(), order = on->order.data()] {
            std::iota(order, order + row_count(), 0);
            std::sort(order, order + row_count(), [=](std::uint32_t a, std::uint32_t b) {
              return std::pair(keys[a], a) < std::pair(keys[b], b);
            });
          },
          [=] {
            on->spare_keys.copy_from(on->keys);
            thrust::sequence(on->order.begin(), on->order.end());
            thrust::stable_sort_by_key(on->spare_keys.begin(), on->spare_keys.end(),
                                       on->order.begin());
          }};
}

/// From `rows` to `other`, by `order`.
ways gathers(const std::shared_ptr<workspace>& on) {
  return {[=] { on->other.gather_from(on->rows, on->order, lanewise::unchecked); },
          by_column(on,
                    [order = on->order.data()](auto* column, auto* other) {
                      std::transform(order, order + row_count(), other,
                                     [=](std::uint32_t row) { return column[row]; });
                    }),
          [=] {
            thrust::gather(on->order.begin(), on->order.end(), on->rows.begin(), on->other.begin());
          }};
}

/// `ours`, beside peers that each do two things in turn.
ways in_turn(const action& ours, const ways& first, const ways& second) {
  return {ours, [=] { first.standard(), second.standard(); },
          [=] { first.thrust(), second.thrust(); }};
}

/// Of `rows` by `order`, in place. The peers have a second table ready, and copy back from it.
ways permutes(const std::shared_ptr<workspace>& on) {
  const action copy_back =
      by_column(on, [](auto* column, auto* other) { std::copy_n(other, row_count(), column); });
  const action copy_back_by_thrust = by_column(on, [](auto* column, auto* other) {
    thrust::copy_n(thrust::device, other, row_count(), column);
  });
  return in_turn([=] { on->rows.permute(on->order, lanewise::unchecked); }, gathers(on),
                 {{}, copy_back, copy_back_by_thrust});
}

trial argsort_trial(double strays) {
  const auto on = with_keys(strays);
  const ways all = argsorts(on);
  all.standard();
  return host_trial(2 * row_count() * sizeof(std::uint32_t), all,
                    [=, expected = on->order.to_host()](const action& run) {
                      on->order.fill(0);
                      run();
                      return on->order.to_host() == expected;
                    });
}

trial permute_trial(double strays) {
  const auto on = with_keys(strays);
  argsorts(on).standard();
  return table_trial(on, &workspace::rows, on->order.to_host(), permutes(on));
}

/// The peers sort the rows' numbers and gather, which is faster than sorting the zip.
trial sort_trial(double strays, bool is_in_place) {
  const auto on = with_keys(strays);
  const ways argsort = argsorts(on);
  argsort.standard();
  if (is_in_place) {
    return table_trial(on, &workspace::rows, on->order.to_host(),
                       in_turn([=] { on->rows.sort_by(on->keys, bin_count(), on->offsets); },
                               argsort, permutes(on)));
  }
  return table_trial(
      on, &workspace::other, on->order.to_host(),
      in_turn([=] { on->other.sort_from(on->rows, on->keys, bin_count(), on->offsets); }, argsort,
              gathers(on)));
}

trial scatter_trial() {
  const auto on = std::make_shared<workspace>();
  row_list origins = all_rows();
  std::shuffle(origins.begin(), origins.end(), std::mt19937_64(3));
  for (std::uint32_t i = 0; i < row_count(); ++i) {
    on->order.data()[origins[i]] = i;
  }
  return table_trial(on, &workspace::other, origins,
                     {[=] { on->other.scatter_from(on->rows, on->order, lanewise::unchecked); },
                      by_column(on,
                                [order = on->order.data()](auto* column, auto* other) {
                                  for (std::size_t i = 0, end = row_count(); i < end; ++i) {
                                    other[order[i]] = column[i];
                                  }
                                }),
                      [=] {
                        thrust::scatter(on->rows.begin(), on->rows.end(), on->order.begin(),
                                        on->other.begin());
                      }});
}

}  // namespace

void add_host_sort_cases() {
  for (const double strays : {0.05, 1.0}) {
    const std::string keys = strays < 1 ? "/5%_far" : "/random";
    add_host_case("sort_from" + keys, [=] { return sort_trial(strays, false); });
    add_host_case("sort_by" + keys, [=] { return sort_trial(strays, true); });
    add_host_case("argsort" + keys, [=] { return argsort_trial(strays); });
    add_host_case("permute" + keys, [=] { return permute_trial(strays); });
  }
  add_host_case("scatter/random", scatter_trial);
}

}  // namespace bench
