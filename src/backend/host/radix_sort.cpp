// A radix sort from the least digit up. In each pass a block counts the digits of one run of the
// pairs, and then moves that run to where the counts say.
#include "backend/radix_sort.hpp"

#include <algorithm>
#include <cuda/cmath>
#include <lanewise/detail/backend/block.hpp>
#include <utility>

#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A run's places for so many digits stay in the L1 cache.
constexpr int most_digit_bits = 9;

/// Enough runs to share among the threads, each long enough to repay its counts.
constexpr std::size_t most_runs = 256;
constexpr std::size_t least_run_pairs = 4096;

template <class Body>
struct run_kernel {
  static constexpr int lanes = warp_lanes;
  struct shared_storage {};

  Body body;

  void operator()(block<lanes> own, shared_storage& /*unused*/) const { body(own.index()); }
};

template <class Body>
void for_each_run(const call& caller, std::size_t run_count, Body body) {
  launch(caller, run_kernel<Body>{body}, run_count);
}

template <class Key, class Value>
int sort_as(const call& caller, const radix_sort& job) {
  const int passes = cuda::ceil_div(job.key_bits, most_digit_bits);
  const int digit_bits = cuda::ceil_div(job.key_bits, std::max(passes, 1));
  const std::size_t digits = std::size_t{1} << digit_bits;
  const std::size_t run_pairs = std::max(least_run_pairs, cuda::ceil_div(job.size, most_runs));
  const std::size_t run_count = cuda::ceil_div(job.size, run_pairs);
  scratch_lease lease(caller);
  auto* const places =
      reinterpret_cast<std::size_t*>(lease.reserve(run_count * digits * sizeof(std::size_t)).data);

  for (int pass = 0; pass < passes; ++pass) {
    const auto* const keys = static_cast<const Key*>(job.sides[pass % 2].keys);
    const auto* const values = static_cast<const Value*>(job.sides[pass % 2].values);
    auto* const moved_keys = static_cast<Key*>(job.sides[1 - pass % 2].keys);
    auto* const moved_values = static_cast<Value*>(job.sides[1 - pass % 2].values);
    const int shift = pass * digit_bits;
    const auto mask = static_cast<unsigned>(digits - 1);
    const auto for_each_pair = [&](auto use) {
      for_each_run(caller, run_count, [=, all = job.size](std::size_t run) {
        const std::size_t end = std::min(all, (run + 1) * run_pairs);
        std::size_t* const own = places + run * digits;
        for (std::size_t i = run * run_pairs; i < end; ++i) {
          use(i, own[keys[i] >> shift & mask]);
        }
      });
    };

    std::fill_n(places, run_count * digits, 0);
    for_each_pair([](std::size_t /*pair*/, std::size_t& count) { ++count; });
    std::size_t before = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (std::size_t run = 0; run < run_count; ++run) {
        before += std::exchange(places[run * digits + digit], before);
      }
    }
    for_each_pair([=](std::size_t pair, std::size_t& place) {
      const std::size_t to = place++;
      // The digits' places are more streams than a CPU follows by itself.
      block<warp_lanes>::expect_ahead(moved_keys + to, cpu_line_bytes);
      block<warp_lanes>::expect_ahead(moved_values + to, cpu_line_bytes);
      moved_keys[to] = keys[pair];
      moved_values[to] = values[pair];
    });
  }
  return passes % 2;
}

}  // namespace

int radix_sort::launch(const call& caller) const {
  return with_types(
      [&](auto key, auto value) { return sort_as<decltype(key), decltype(value)>(caller, *this); });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
