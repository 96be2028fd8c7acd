// Appending, erasing and rotating rows on the CPU.
#include <thrust/copy.h>
#include <thrust/reverse.h>

#include <algorithm>

#include "host/table.hpp"

namespace bench {
namespace {

/// Within the capacity.
trial append_trial() {
  const auto on = std::make_shared<workspace>();
  return table_trial(
      on, &workspace::other, all_rows(),
      {[=] {
         on->other.clear();
         on->other.append(on->rows);
       },
       by_column(on, [](auto* column, auto* other) { std::copy_n(column, row_count(), other); }),
       [=] { thrust::copy(on->rows.begin(), on->rows.end(), on->other.begin()); }});
}

/// Thrust cannot copy over its source, and has a second table ready.
trial erase_trial() {
  constexpr std::ptrdiff_t first = 1000;
  constexpr std::ptrdiff_t last = 13345;
  const auto on = std::make_shared<workspace>();
  row_list origins = all_rows();
  origins.erase(std::remove_if(origins.begin(), origins.end(),
                               [](std::ptrdiff_t row) { return row >= first && row < last; }),
                origins.end());
  const auto by_thrust = [=] {
    const auto rest = thrust::copy_n(on->rows.begin(), first, on->other.begin());
    thrust::copy(on->rows.begin() + last, on->rows.end(), rest);
    on->rows.swap(on->other);
  };
  return table_trial(on, &workspace::rows, origins,
                     {[=] {
                        on->rows.erase(first, last - first);
                        on->rows.resize(row_count(), lanewise::no_init);
                      },
                      by_column(on,
                                [](auto* column, auto* /*other*/) {
                                  std::copy(column + last, column + row_count(), column + first);
                                }),
                      by_thrust});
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
  return table_trial(on, &workspace::rows, origins,
                     {[=] { on->rows.rotate_in_place(shift); },
                      by_column(on,
                                [=](auto* column, auto* /*other*/) {
                                  std::rotate(column, column + shift, column + row_count());
                                }),
                      three_reverses});
}

}  // namespace

void add_host_slide_cases() {
  add_host_case("append/within_capacity", append_trial);
  add_host_case("erase/near_front", erase_trial);
  add_host_case("rotate/near", [] { return rotate_trial(12345); });
  add_host_case("rotate/far", [] { return rotate_trial(row_count() / 3); });
}

}  // namespace bench
