// The host back end on one core, beside the standard library.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <lanewise/lanewise.hpp>
#include <memory>
#include <numeric>
#include <random>

#include "support/harness.hpp"

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace bench {
namespace {

constexpr std::size_t array_bytes = gibibyte / 4;  // Far more than any cache.
constexpr double standard_goal = 1 / 1.5;

template <class T>
std::shared_ptr<std::vector<T>> random_elements(std::size_t size) {
  auto elements = std::make_shared<std::vector<T>>(size);
  std::mt19937_64 random(size);
  for (T& element : *elements) {
    if constexpr (std::is_floating_point_v<T>) {
      element = static_cast<T>(random() % 3) - 1;  // Every order of adding these is exact.
    } else if constexpr (std::is_integral_v<T>) {
      element = static_cast<T>(random() >> 32);
    } else {
      std::generate(element.begin(), element.end(), std::ref(random));
    }
  }
  return elements;
}

/// The elements from the second on, which start off every alignment and are odd in number.
template <class T>
lanewise::device_span<T> all_but_first(std::vector<T>& elements) {
  return {elements.data() + 1, (elements.size() - 2) | 1};
}

template <class T>
trial reverse_trial() {
  const auto elements = random_elements<T>(array_bytes / sizeof(T));
  const lanewise::device_span<T> span = all_but_first(*elements);
  const auto check = [elements, span](const std::function<void()>& run) {
    const std::vector<T> before = span.to_host();
    run();
    return std::equal(before.rbegin(), before.rend(), span.data());
  };
  return {2 * span.size() * sizeof(T),
          {"lanewise", [=] { span.reverse_in_place(); }, check},
          {{"std", [=] { std::reverse(span.data(), span.data() + span.size()); }, check,
            standard_goal}}};
}

template <class T>
trial sum_trial() {
  const auto elements = random_elements<T>(array_bytes / sizeof(T));
  const lanewise::device_span<T> span = all_but_first(*elements);
  using sum = decltype(span.reduce());
  const auto accumulate = [=] {
    return std::accumulate(span.data(), span.data() + span.size(), sum{});
  };
  const auto total = std::make_shared<sum>();
  const auto check = [elements, total, expected = accumulate()](const std::function<void()>& run) {
    *total = expected + 1;
    run();
    return *total == expected;
  };
  return {span.size() * sizeof(T),
          {"lanewise", [=] { *total = span.reduce(); }, check},
          {{"std", [=] { *total = accumulate(); }, check, standard_goal}}};
}

}  // namespace

void run_named(const std::string& /*name*/, const std::function<void()>& run) { run(); }

std::string add_rows() {
#if defined(_OPENMP)
  omp_set_num_threads(1);
#endif
  add_row("host/reverse/1B", wall_time, reverse_trial<std::uint8_t>);
  add_row("host/reverse/2B", wall_time, reverse_trial<std::uint16_t>);
  add_row("host/reverse/3B", wall_time, reverse_trial<std::array<std::uint8_t, 3>>);
  add_row("host/reverse/4B", wall_time, reverse_trial<std::uint32_t>);
  add_row("host/reverse/8B", wall_time, reverse_trial<std::uint64_t>);
  add_row("host/reverse/12B", wall_time, reverse_trial<std::array<std::uint32_t, 3>>);
  add_row("host/reverse/16B", wall_time, reverse_trial<std::array<std::uint64_t, 2>>);
  add_row("host/reverse/64B", wall_time, reverse_trial<std::array<std::uint64_t, 8>>);
  add_row("host/sum/int8", wall_time, sum_trial<std::int8_t>);
  add_row("host/sum/int16", wall_time, sum_trial<std::int16_t>);
  add_row("host/sum/int32", wall_time, sum_trial<std::int32_t>);
  add_row("host/sum/int64", wall_time, sum_trial<std::int64_t>);
  add_row("host/sum/float", wall_time, sum_trial<float>);
  add_row("host/sum/double", wall_time, sum_trial<double>);
  add_host_table_rows();
  return "The host back end";
}

}  // namespace bench
