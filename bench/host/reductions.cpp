// Reductions on the CPU. The exact sums are set against the peers' inexact ones.
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cuda/std/array>
#include <numeric>
#include <tuple>

#include "host/host.hpp"

namespace bench {
namespace {

template <class T>
device_span<T> numbers_in(arrays& on) {
  const std::size_t size = array_bytes() / sizeof(T);
  return std::is_integral_v<T> && sizeof(T) < 8
             ? on.input<T>(size - 1, 1)
             : on.input_of<T>(size, small_number).subspan(1, size - 1);
}

/// Any `int`s, as far as `T` holds them.
template <class T>
device_span<T> spread_numbers_in(arrays& on) {
  return on.input_of<T>(array_bytes() / sizeof(T),
                        [](std::size_t i) { return static_cast<int>(random_bits(i)); });
}

/// Each of the three returns its result.
template <class Ours, class Standard, class Thrust>
trial race_to_result(arrays& on, std::size_t bytes, Ours ours, Standard standard,
                     Thrust by_thrust) {
  const auto result = on.output<decltype(ours())>(1);
  return on.race(bytes, {[=] { result[0] = ours(); }, [=] { result[0] = standard(); },
                         [=] { result[0] = by_thrust(); }});
}

template <class T>
trial sum_trial(bool is_exact) {
  arrays on;
  const auto all = numbers_in<T>(on);
  T* const end = all.data() + all.size();
  using sum = decltype(all.reduce());
  const auto ours = [=] {
    if constexpr (std::is_floating_point_v<T>) {
      return is_exact ? all.exact_sum() : all.reduce();
    } else {
      return all.reduce();
    }
  };
  return race_to_result(
      on, array_bytes(), ours,
      [=] { return std::reduce(all.data(), end, sum{}, std::plus<sum>{}); },
      [=] { return thrust::reduce(thrust::device, all.data(), end, sum{}); });
}

template <class T>
trial minmax_trial() {
  arrays on;
  const auto all = spread_numbers_in<T>(on);
  T* const end = all.data() + all.size();
  const auto values_at = [](auto places) { return std::array{*places.first, *places.second}; };
  return race_to_result(
      on, array_bytes(),
      [=] {
        const auto [least, greatest] = all.minmax();
        return std::array{least, greatest};
      },
      [=] { return values_at(std::minmax_element(all.data(), end)); },
      [=] { return values_at(thrust::minmax_element(thrust::device, all.data(), end)); });
}

template <class T>
trial argmin_trial() {
  arrays on;
  const auto all = spread_numbers_in<T>(on);
  T* const end = all.data() + all.size();
  return race_to_result(
      on, array_bytes(), [=] { return all.argmin(); },
      [=] { return std::min_element(all.data(), end) - all.data(); },
      [=] { return thrust::min_element(thrust::device, all.data(), end) - all.data(); });
}

trial dot_trial() {
  arrays on;
  const auto a = numbers_in<float>(on);
  const auto b = on.input_of<float>(a.size(), [](std::size_t i) { return small_number(~i); });
  float* const end = a.data() + a.size();
  return race_to_result(
      on, 2 * array_bytes(),
      [both = lanewise::soa_span<float, float>(a, b)] {
        return both.transform_reduce(0.F, lanewise::plus{}, [](float x, float y) { return x * y; });
      },
      [=] { return std::transform_reduce(a.data(), end, b.data(), 0.F); },
      [=] { return thrust::inner_product(thrust::device, a.data(), end, b.data(), 0.F); });
}

/// The mass and the momentum of particles, in one pass.
trial four_sums_trial() {
  using four = cuda::std::array<double, 4>;
  const std::size_t size = array_bytes() / sizeof(four);
  arrays on;
  const auto column = [&](std::size_t which) {
    return on.input_of<double>(size, [=](std::size_t i) { return small_number(4 * i + which); });
  };
  const lanewise::soa_span particles(column(0), column(1), column(2), column(3));
  const auto terms = [](double mass, double x, double y, double z) {
    return four{mass, mass * x, mass * y, mass * z};
  };
  const auto terms_at = [=, columns = particles.data()](std::size_t i) {
    return std::apply([=](const auto*... each) { return terms(each[i]...); }, columns);
  };
  const auto add = [](const four& a, const four& b) {
    return four{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  };
  const thrust::counting_iterator<std::size_t> first(0);
  return race_to_result(
      on, array_bytes(), [=] { return particles.exact_sum(terms); },
      [=] { return std::transform_reduce(first, first + size, four{}, add, terms_at); },
      [=] {
        return thrust::transform_reduce(thrust::device, first, first + size, terms_at, four{}, add);
      });
}

template <class T>
void add_cases_for(const std::string& type) {
  add_host_case("sum/" + type, [] { return sum_trial<T>(false); });
  add_host_case("minmax/" + type, minmax_trial<T>);
  add_host_case("argmin/" + type, argmin_trial<T>);
  if (std::is_floating_point_v<T>) {
    add_host_case("exact_sum/" + type, [] { return sum_trial<T>(true); });
  }
}

}  // namespace

void add_host_reduction_cases() {
  add_cases_for<std::int8_t>("int8");
  add_cases_for<std::int32_t>("int32");
  add_cases_for<std::int64_t>("int64");
  add_cases_for<float>("float");
  add_cases_for<double>("double");
  add_host_case("transform_reduce/dot", dot_trial);
  add_host_case("four_exact_sums/double", four_sums_trial);
}

}  // namespace bench
