#include "host/host.hpp"

#include <thrust/transform_reduce.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <random>

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace bench {
namespace {

constexpr double host_goal = 0.95;
constexpr std::size_t host_rounds = 9;

std::size_t current_bytes = large_bytes;

#if defined(_OPENMP)
const int all_threads = omp_get_max_threads();
void use_threads(int count) { omp_set_num_threads(count); }
#else
constexpr int all_threads = 1;
void use_threads(int /*count*/) {}
#endif

/// OpenMP's threads go to sleep while the standard library runs, and whoever came next would pay
/// for waking them. So every contender finds them just as another loop has left them.
void wake_threads() {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), all_threads, [=](int) {
    while (std::chrono::steady_clock::now() < end) {
    }
  });
}

/// The mean of several calls, after two that leave the caches as this contender likes them.
double warm_time(const action& run) {
  run();
  run();
  return mean_time(run, 5);
}

void scramble(device_span<std::uint64_t> words) {
  words.generate([salt = words.size() + reinterpret_cast<std::uintptr_t>(words.data())](
                     std::size_t i) { return random_bits(i + salt); });
}

std::uint64_t fingerprint(device_span<std::uint64_t> words) {
  const thrust::counting_iterator<std::size_t> first(0);
  return thrust::transform_reduce(
      thrust::device, first, first + static_cast<std::ptrdiff_t>(words.size()),
      [=](std::size_t i) { return random_bits(words[i] + random_bits(i)); }, std::uint64_t{0},
      std::plus<>{});
}

}  // namespace

std::size_t array_bytes() { return current_bytes; }

std::uint64_t* arrays::add(bool is_output, std::size_t bytes) {
  const words made = std::make_shared<words::element_type>(
      cuda::ceil_div(bytes, sizeof(std::uint64_t)), lanewise::no_init);
  scramble(*made);
  (is_output ? outputs_ : inputs_).push_back(made);
  return made->data();
}

trial arrays::race(std::size_t bytes, const ways& all, const action& prepare) const {
  const auto result_of = [kept = *this, prepare](const action& run) {
    for (const words& each : kept.outputs_) {
      scramble(*each);
    }
    prepare();
    run();
    std::uint64_t print = 0;
    for (const words& each : kept.outputs_) {
      print = random_bits(print) + fingerprint(*each);
    }
    return print;
  };
  return host_trial(bytes, all, [=, expected = result_of(all.standard)](const action& run) {
    return result_of(run) == expected;
  });
}

trial host_trial(std::size_t bytes, const ways& all,
                 const std::function<bool(const action&)>& check) {
  return {bytes,
          {"lanewise", all.lanewise, check, 0, 0, wake_threads},
          {{"thrust", all.thrust, check, host_goal, 0, wake_threads},
           {"std", all.standard, check, host_goal, 0, wake_threads}},
          host_rounds};
}

void add_host_case(const std::string& name, const std::function<trial()>& make) {
  const auto add = [&](const std::string& setting, int threads, std::size_t bytes, timer time) {
    add_case("host/" + setting + "/" + name, time, [=] {
      use_threads(threads);
      current_bytes = bytes;
      return make();
    });
  };
  add("one_core", 1, large_bytes, wall_time);
  add("all_cores", all_threads, large_bytes, wall_time);
  add("one_core_cached", 1, cached_bytes, warm_time);
  add("all_cores_cached", all_threads, cached_bytes, warm_time);
}

device_span<int> random_offsets(arrays& on, std::size_t size, std::size_t mean) {
  std::vector<std::size_t> ends{0};
  while (ends.back() < size) {
    ends.push_back(std::min(size, ends.back() + random_bits(ends.size()) % (2 * mean + 1)));
  }
  return on.input_of<int>(ends.size(), [ends = ends.data()](std::size_t i) { return ends[i]; });
}

device_span<int> random_order(arrays& on, std::size_t size) {
  const auto order = on.input_of<int>(size, [](std::size_t i) { return i; });
  std::shuffle(order.data(), order.data() + size, std::mt19937_64(size));
  return order;
}

void run_named(const std::string& /*name*/, const action& run) { run(); }

std::string add_cases() {
  add_host_movement_cases();
  add_host_record_cases();
  add_host_selection_cases();
  add_host_sort_cases();
  add_host_slide_cases();
  add_host_reduction_cases();
  add_host_cell_cases();
  return processor_name() + ", " + std::to_string(all_threads) + " threads, " + thrust_release();
}

}  // namespace bench
