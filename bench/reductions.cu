// Extremes, fused sums and exact sums of 1 GiB, beside CUB's plain sum and their own peers.
#include <thrust/extrema.h>
#include <thrust/zip_function.h>

#include <lanewise/thrust.hpp>
#include <utility>

#include "sums.hpp"

namespace bench {
namespace {

/// CUB's plain sum twice: left on the device with no wait, and brought to the host as our result
/// is.
std::vector<contender> yardsticks(double goal) {
  const auto floats = span_at<float>(arena(3), gibibyte / sizeof(float));
  const device_sum<float> result;
  const auto to_host = [=, sum = cub_sum(floats, result)] {
    sum();
    copy_and_wait(result.array->data(), sizeof(float));
  };
  return {cub_float(goal), {"cub-float-host", to_host, sums<float>(floats, result), 0}};
}

/// Checks that a run on random numbers leaves in `found` what `expect` gives.
template <class Result, class Prepare, class Expect>
checker finds(const std::shared_ptr<Result>& found, Prepare prepare, Expect expect) {
  return [=](const std::function<void()>& run) {
    prepare();
    *found = Result{};
    run();
    return expect(*found);
  };
}

/// Random numbers that are neither of the type's ends, with one of each end planted among them.
template <class T>
struct between_extremes {
  std::size_t size;

  __device__ T operator()(std::size_t i) const {
    return static_cast<T>(i == size / 3 ? 1 : i == size / 3 * 2 ? 120 : 2 + random_bits(i) % 100);
  }
};

template <class T>
trial minmax_trial(std::size_t offset) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), gibibyte / sizeof(T));
  const auto found = std::make_shared<std::pair<T, T>>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(),
                         between_extremes<T>{numbers.size()});
      },
      [](std::pair<T, T> ends) { return ends == std::pair<T, T>(1, 120); });
  const auto with_thrust = [=] {
    const auto [least, greatest] = thrust::minmax_element(lanewise::exec_policy(numbers.stream()),
                                                          numbers.begin(), numbers.end());
    *found = std::pair<T, T>(*least, *greatest);
  };
  std::vector<contender> others = yardsticks(0.98);
  others.push_back({"thrust", with_thrust, check, peer_goal});
  return {gibibyte, {"lanewise", [=] { *found = numbers.minmax(); }, check}, others};
}

template <class T, bool OfGreatest>
trial position_trial(std::size_t offset) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), gibibyte / sizeof(T));
  const auto found = std::make_shared<std::size_t>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(),
                         between_extremes<T>{numbers.size()});
      },
      [=](std::size_t index) { return index == numbers.size() / 3 * (OfGreatest ? 2 : 1); });
  const auto value = std::make_shared<lanewise::device_array<T>>(1);
  const auto index = std::make_shared<lanewise::device_array<std::int64_t>>(1);
  const auto search = with_scratch([=](void* scratch, std::size_t& bytes) {
    const auto size = static_cast<std::int64_t>(numbers.size());
    if constexpr (OfGreatest) {
      require(cub::DeviceReduce::ArgMax(scratch, bytes, numbers.data(), value->data(),
                                        index->data(), size));
    } else {
      require(cub::DeviceReduce::ArgMin(scratch, bytes, numbers.data(), value->data(),
                                        index->data(), size));
    }
  });
  const auto with_cub = [=] {
    search();
    *found = *static_cast<const std::int64_t*>(copy_and_wait(index->data(), sizeof(std::int64_t)));
  };
  std::vector<contender> others = yardsticks(0.98);
  others.push_back({"cub", with_cub, check, peer_goal});
  return {gibibyte,
          {"lanewise", [=] { *found = OfGreatest ? numbers.argmax() : numbers.argmin(); }, check},
          others};
}

struct moments {
  double values[4];

  __host__ __device__ moments operator+(const moments& other) const {
    return {{values[0] + other.values[0], values[1] + other.values[1], values[2] + other.values[2],
             values[3] + other.values[3]}};
  }
};

struct to_moments {
  __host__ __device__ moments operator()(float a, float b, float c, float d) const {
    return {{a, b, c, d}};
  }
};

/// Four float columns to four sums: by `transform_reduce` in `double`, or by the table's
/// `reduce()`.
template <bool InDouble>
trial fused_trial(std::size_t offset) {
  constexpr std::size_t size = gibibyte / sizeof(float) / 4;
  const auto all = span_at<float>(arena(2, offset * sizeof(float)), 4 * size);
  const auto column = [=](std::size_t i) { return all.subspan(i * size, size); };
  const lanewise::soa_span table(column(0), column(1), column(2), column(3));
  const auto found = std::make_shared<moments>();
  const checker check = finds(
      found,
      [=] { thrust::tabulate(thrust::device, all.begin(), all.end(), random_number<float>{}); },
      [=](const moments& totals) {
        bool is_right = true;  // Sums of these 24-bit fractions are exact in a double.
        for (std::size_t i = 0; i < 4; ++i) {
          const double exact =
              thrust::reduce(thrust::device, column(i).begin(), column(i).end(), 0.0);
          is_right =
              is_right && std::abs(totals.values[i] - exact) <= (InDouble ? 0 : 1e-5 * exact);
        }
        return is_right;
      });
  const auto ours = [=] {
    *found = InDouble ? table.transform_reduce(moments{}, lanewise::plus{}, to_moments{})
                      : std::apply(to_moments{}, table.reduce());
  };
  const auto with_thrust = [=] {
    *found = thrust::transform_reduce(lanewise::exec_policy(table.stream()), table.begin(),
                                      table.end(), thrust::make_zip_function(to_moments{}),
                                      moments{}, cuda::std::plus<>{});
  };
  std::vector<contender> others = yardsticks(InDouble ? 0.97 : 0);
  others.push_back({"thrust", with_thrust, check, peer_goal});
  return {gibibyte, {"lanewise", ours, check}, others};
}

/// The second half cancels the first, but for a 3 and a 4, so the exact sum is 7.
template <class T>
struct cancelling {
  std::size_t size;
  int binades;

  __device__ T operator()(std::size_t i) const {
    const std::size_t twin = i % (size / 2);
    if (twin == 5) {
      return i == twin ? 3 : 4;
    }
    const std::uint64_t bits = random_bits(twin);
    const T magnitude =
        ldexp(1 + static_cast<T>(bits >> 12) * T{0x1p-53},
              cuda::std::numeric_limits<T>::max_exponent - 1 - static_cast<int>(bits % binades));
    return (random_bits(~twin) % 2 == 0) == (i == twin) ? magnitude : -magnitude;
  }
};

template <class T>
trial exact_trial(int binades, std::size_t offset) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), gibibyte / sizeof(T));
  const auto found = std::make_shared<T>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(),
                         cancelling<T>{numbers.size(), binades});
      },
      [](T sum) { return sum == 7; });
  return {gibibyte, {"lanewise", [=] { *found = numbers.exact_sum(); }, check}, yardsticks(0.97)};
}

/// Adds a row at offset 0, and one an element in.
template <class Make>
void add_offsets(const std::string& name, Make make) {
  add_row(name + "/aligned", time_with_waits, [=] { return make(0); });
  add_row(name + "/+1", time_with_waits, [=] { return make(1); });
}

template <class T>
void add_extremes(const std::string& name) {
  add_offsets("minmax/" + name, minmax_trial<T>);
  add_offsets("argmin/" + name, position_trial<T, false>);
  add_offsets("argmax/" + name, position_trial<T, true>);
}

template <class T>
void add_exact(const std::string& name) {
  using limits = std::numeric_limits<T>;
  constexpr int all_binades = limits::max_exponent - limits::min_exponent + limits::digits;
  add_offsets("exact_sum/" + name + "/narrow",
              [](std::size_t offset) { return exact_trial<T>(8, offset); });
  add_offsets("exact_sum/" + name + "/wide",
              [=](std::size_t offset) { return exact_trial<T>(all_binades, offset); });
}

}  // namespace

void add_reduction_rows() {
  add_extremes<std::uint8_t>("uint8");
  add_extremes<std::int16_t>("int16");
  add_extremes<float>("float");
  add_extremes<double>("double");
  add_offsets("transform_reduce/4_floats", fused_trial<true>);
  add_offsets("table/reduce/4_floats", fused_trial<false>);
  add_exact<float>("float");
  add_exact<double>("double");
}

}  // namespace bench
