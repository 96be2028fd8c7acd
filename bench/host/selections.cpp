// Removing and selecting rows on the CPU.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/remove.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "host/table.hpp"

namespace bench {
namespace {

std::shared_ptr<workspace> with_flags(double share) {
  auto on = std::make_shared<workspace>();
  std::mt19937_64 random(1);
  std::generate_n(on->flags.data(), row_count(),
                  [&] { return std::bernoulli_distribution(share)(random); });
  return on;
}

trial selection_trial(bool removes, double share) {
  const auto on = with_flags(share);
  row_list origins;
  for (std::uint32_t i = 0; i < row_count(); ++i) {
    if (on->flags.data()[i] != removes) {
      origins.push_back(i);
    }
  }
  const auto is_flagged_in = [flags = on->flags.data()](const auto* column) {
    return [=](const auto& element) { return flags[&element - column]; };
  };
  if (removes) {
    return table_trial(on, &workspace::rows, origins,
                       {[=] { on->rows.view().remove_if(on->flags); },
                        by_column(on,
                                  [=](auto* column, auto* /*other*/) {
                                    std::ignore = std::remove_if(column, column + row_count(),
                                                                 is_flagged_in(column));
                                  }),
                        [=] {
                          thrust::remove_if(on->rows.begin(), on->rows.end(), on->flags.begin(),
                                            cuda::std::identity{});
                        }});
  }
  return table_trial(on, &workspace::other, origins,
                     {[=] { on->other.view().select_from(on->rows, on->flags); },
                      by_column(on,
                                [=](auto* column, auto* other) {
                                  std::copy_if(column, column + row_count(), other,
                                               is_flagged_in(column));
                                }),
                      [=] {
                        thrust::copy_if(on->rows.begin(), on->rows.end(), on->flags.begin(),
                                        on->other.begin(), cuda::std::identity{});
                      }});
}

/// Calls `move(to, from)` to fill the first hole with the first row past the new end, and so on.
/// Returns that end.
template <class Move>
std::size_t fill_holes(const bool* flags, Move move) {
  const std::size_t kept = std::count(flags, flags + row_count(), false);
  const bool* const end = flags + kept;
  const bool* const last = flags + row_count();
  const bool* filler = end;
  for (const bool* hole = flags; (hole = std::find(hole, end, true)) != end; ++hole, ++filler) {
    filler = std::find(filler, last, false);
    move(hole - flags, filler - flags);
  }
  return kept;
}

trial any_order_trial(double share) {
  const auto on = with_flags(share);
  const bool* const flags = on->flags.data();
  row_list origins = all_rows();
  origins.resize(fill_holes(flags, [&](std::size_t to, std::size_t from) { origins[to] = from; }));

  const auto by_standard = [=] {
    fill_holes(flags, [rows = on->rows.begin()](std::ptrdiff_t to, std::ptrdiff_t from) {
      rows[to] = rows[from];
    });
  };
  const auto by_thrust = [=] {
    const thrust::counting_iterator<std::uint32_t> row(0);
    const auto flag = on->flags.begin();
    const auto kept = thrust::count(flag, on->flags.end(), false);
    const auto holes = on->order.begin();
    const auto fillers = on->spare_keys.begin();
    const auto last = thrust::copy_if(row, row + kept, flag, holes, cuda::std::identity{});
    thrust::copy_if(row + kept, row + row_count(), flag + kept, fillers,
                    cuda::std::logical_not<>{});
    thrust::copy_n(thrust::make_permutation_iterator(on->rows.begin(), fillers), last - holes,
                   thrust::make_permutation_iterator(on->rows.begin(), holes));
  };
  return table_trial(
      on, &workspace::rows, origins,
      {[=] { on->rows.view().remove_if(on->flags, lanewise::any_order); }, by_standard, by_thrust});
}

trial indices_trial(std::size_t percent) {
  arrays on;
  const auto flags = on.input_of<bool>(
      array_bytes() / sizeof(int), [=](std::size_t i) { return random_bits(i) % 100 < percent; });
  const bool* const flag = flags.data();
  const auto indices = on.output<int>(std::count(flag, flag + flags.size(), true));
  const thrust::counting_iterator<int> first(0);
  const auto last = first + static_cast<int>(flags.size());
  const auto is_chosen = [=](int i) { return flag[i]; };
  return on.race(
      flags.size() + indices.size() * sizeof(int),
      {[=] { indices.indices_from(flags); },
       [=] { std::copy_if(first, last, indices.data(), is_chosen); },
       [=] { thrust::copy_if(thrust::device, first, last, indices.data(), is_chosen); }});
}

}  // namespace

void add_host_selection_cases() {
  add_host_case("remove_if/2%", [] { return selection_trial(true, 0.02); });
  add_host_case("select/50%", [] { return selection_trial(false, 0.5); });
  add_host_case("any_order/0.1%", [] { return any_order_trial(0.001); });
  add_host_case("any_order/2%", [] { return any_order_trial(0.02); });
  add_host_case("indices/2%", [] { return indices_trial(2); });
  add_host_case("indices/50%", [] { return indices_trial(50); });
}

}  // namespace bench
