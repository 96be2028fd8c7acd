// What the cases of the host back end share. Each job runs on one core and on all of them, on large
// arrays and on ones that fit the caches, beside the standard library and Thrust's OpenMP form.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <functional>
#include <lanewise/lanewise.hpp>
#include <memory>
#include <string>
#include <vector>

#include "support/elements.hpp"
#include "support/harness.hpp"

namespace bench {

inline constexpr std::size_t large_bytes = gibibyte / 8;  // A job has more than most caches hold.
inline constexpr std::size_t cached_bytes = std::size_t{4} << 20;

/// Which of those an array has in the case that is running.
std::size_t array_bytes();

using action = std::function<void()>;
using lanewise::device_span;

/// Three ways to do one job.
struct ways {
  action lanewise;
  action standard;
  action thrust;
};

trial host_trial(std::size_t bytes, const ways& all,
                 const std::function<bool(const action&)>& check);

void add_host_case(const std::string& name, const std::function<trial()>& make);

/// The arrays of one job, which live as long as its trial.
class arrays {
 public:
  /// Of random bits. `skipped` elements put it off its alignment.
  template <class T>
  device_span<T> input(std::size_t size, std::size_t skipped = 0) {
    return {reinterpret_cast<T*>(add(false, (size + skipped) * sizeof(T))) + skipped, size};
  }

  /// Of what `value_at` gives for each index.
  template <class T, class Function>
  device_span<T> input_of(std::size_t size, Function value_at) {
    const device_span<T> made = input<T>(size);
    made.generate([=](std::size_t i) { return static_cast<T>(value_at(i)); });
    return made;
  }

  /// Holds the same random bits before each check.
  template <class T>
  device_span<T> output(std::size_t size, std::size_t skipped = 0) {
    return {reinterpret_cast<T*>(add(true, (size + skipped) * sizeof(T))) + skipped, size};
  }

  /// Every way must leave the outputs as the standard library does. `prepare` comes before a check.
  [[nodiscard]] trial race(std::size_t bytes, const ways& all, const action& prepare = [] {}) const;

 private:
  using words = std::shared_ptr<lanewise::device_array<std::uint64_t>>;

  std::uint64_t* add(bool is_output, std::size_t bytes);

  std::vector<words> inputs_;
  std::vector<words> outputs_;
};

/// From -1 to 1, and whole, so that every order of adding them is exact.
inline int small_number(std::size_t index) { return static_cast<int>(random_bits(index) % 3) - 1; }

/// `body` on each index, for a job that Thrust has no algorithm for.
template <class Body>
action thrust_loop(std::size_t count, Body body) {
  return [=] {
    thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), count, body);
  };
}

/// The same for the standard library.
template <class Body>
action plain_loop(std::size_t count, Body body) {
  return [=] {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store can change a copy.
    const Body own = body;
    for (std::size_t i = 0, end = count; i < end; ++i) {
      own(i);
    }
  };
}

template <class Body>
ways beside_loops(const action& ours, std::size_t count, Body body) {
  return {ours, plain_loop(count, body), thrust_loop(count, body)};
}

/// The offsets of segments that cover `size` elements, with lengths from 0 to twice the mean.
device_span<int> random_offsets(arrays& on, std::size_t size, std::size_t mean);

/// The numbers below `size` in random order.
device_span<int> random_order(arrays& on, std::size_t size);

void add_host_movement_cases();
void add_host_record_cases();
void add_host_selection_cases();
void add_host_sort_cases();
void add_host_slide_cases();
void add_host_reduction_cases();
void add_host_cell_cases();

}  // namespace bench
