// Reverses, interleaves and sums arrays of floats, checks each result against the standard library,
// and prints GB/s beside Thrust's and a plain copy's.
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/transform.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <functional>
#include <lanewise/lanewise.hpp>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "arguments.hpp"

namespace {

struct alignas(8) sample {
  float a;
  float b;

  bool operator==(const sample& other) const { return a == other.a && b == other.b; }
};

struct make_sample {
  LANEWISE_HOST_DEVICE sample operator()(float a, float b) const { return {a, b}; }
};

using action = std::function<void()>;

/// Up to the end of its work.
double seconds_of(const action& run) {
  lanewise::stream_ref().synchronize();
  const auto start = std::chrono::steady_clock::now();
  run();
  lanewise::stream_ref().synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Each one's median. They take turns, or the first would warm the caches for the next.
std::vector<double> gigabytes_per_second(std::size_t bytes, const std::vector<action>& runs) {
  constexpr std::size_t rounds = 11;
  std::vector<std::array<double, rounds>> seconds(runs.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      seconds[i][round] = seconds_of(runs[i]);
    }
  }
  std::vector<double> speeds;
  for (auto& times : seconds) {
    std::sort(times.begin(), times.end());
    speeds.push_back(static_cast<double>(bytes) / times[rounds / 2] / 1e9);
  }
  return speeds;
}

std::vector<float> random_floats(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit(0, 1);
  std::vector<float> numbers(size);
  std::generate(numbers.begin(), numbers.end(), [&] { return unit(random); });
  return numbers;
}

bool run_demo(std::size_t size) {
  lanewise::device_array<float> out(size, lanewise::no_init);
  const std::vector<float> host_a = random_floats(size, 1);
  const std::vector<float> host_b = random_floats(size, 2);
  const lanewise::device_array<float> a(host_a);
  const lanewise::device_array<float> b(host_b);
  lanewise::device_array<sample> samples(size);
  const std::size_t bytes = size * sizeof(float);

  const action copy = [&] { thrust::copy(a.begin(), a.end(), out.begin()); };
  const double copy_speed = gigabytes_per_second(2 * bytes, {copy})[0];
  std::printf("%zu floats an array\n\n%-18s %-7s %10s %10s %10s\n", size, "GB/s", "result",
              "lanewise", "Thrust", "plain copy");

  bool all_right = true;
  const auto show = [&](const char* name, std::size_t bytes_moved, const action& ours,
                        const std::function<bool()>& is_right, const action& thrusts) {
    ours();
    const bool right = is_right();
    all_right = all_right && right;
    const std::vector<double> speeds = gigabytes_per_second(bytes_moved, {ours, thrusts});
    std::printf("%-18s %-7s %10.1f %10.1f %10.1f\n", name, right ? "right" : "WRONG", speeds[0],
                speeds[1], copy_speed);
  };
  const auto is_reversed = [&] {
    return std::equal(host_a.rbegin(), host_a.rend(), out.to_host().begin());
  };

  out.copy_from(a);
  show(
      "reverse_in_place", 2 * bytes, [&] { out.reverse_in_place(); }, is_reversed,
      [&] { thrust::reverse(out.begin(), out.end()); });

  out.fill(-1);
  show(
      "reverse_from", 2 * bytes, [&] { out.reverse_from(a); }, is_reversed,
      [&] { thrust::reverse_copy(a.begin(), a.end(), out.begin()); });

  show(
      "interleave_from", 4 * bytes, [&] { samples.interleave_from(a, b); },
      [&] {
        std::vector<sample> expected(size);
        std::transform(host_a.begin(), host_a.end(), host_b.begin(), expected.begin(),
                       make_sample{});
        return samples.to_host() == expected;
      },
      [&] { thrust::transform(a.begin(), a.end(), b.begin(), samples.begin(), make_sample{}); });

  volatile float sum = 0;  // Or a CPU compiler would drop the sums that are only timed.
  show(
      "reduce", bytes, [&] { sum = a.reduce(); },
      [&] {
        const double expected = std::accumulate(host_a.begin(), host_a.end(), 0.0);
        return std::abs(sum - expected) <= 1e-5 * expected;
      },
      [&] { sum = thrust::reduce(a.begin(), a.end()); });
  return all_right;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 2) {
    throw std::invalid_argument("the only argument is the number of floats in an array");
  }
  return run_demo(argc == 2 ? parse_count("the size", argv[1]) : std::size_t{1} << 26) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "demo: %s\n", error.what());
  return 1;
}
