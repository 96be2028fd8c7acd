// Extremes, fused sums and exact sums, beside CUB's plain sum and their own peers.
#include <thrust/extrema.h>
#include <thrust/zip_function.h>

#include <lanewise/thrust.hpp>
#include <utility>

#include "support/sums.hpp"

namespace bench {
namespace {

/// CUB's plain sum, brought to the host as our result is.
template <class T>
contender cub_to_host(const char* name, lanewise::device_span<T> numbers, double goal) {
  const device_sum<T> result;
  const auto to_host = [=, sum = cub_sum(numbers, result)] {
    sum();
    copy_and_wait(result.array->data(), sizeof(T));
  };
  return {name, to_host, sums<T>(numbers, result), goal};
}

/// CUB's fold of what `function` gives for each of `size` rows, brought to `found`.
template <class T, class Rows, class Total, class Op, class Function>
contender cub_fold(Rows rows, std::size_t size, Total init, Op op, Function function,
                   const std::shared_ptr<Total>& found, const checker& check) {
  const auto total = std::make_shared<lanewise::device_array<Total>>(1);
  const auto fold = with_scratch([=](void* scratch, std::size_t& bytes) {
    with_count<T>(size, [&](auto count) {
      require(cub::DeviceReduce::TransformReduce(scratch, bytes, rows, total->data(), count, op,
                                                 function, init));
    });
  });
  const auto to_host = [=] {
    fold();
    *found = *static_cast<const Total*>(copy_and_wait(total->data(), sizeof(Total)));
  };
  return {"cub", to_host, check, peer_goal};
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
struct ends {
  T least;
  T greatest;
};

template <class T>
struct widest {
  __device__ ends<T> operator()(T number) const { return {number, number}; }
  __device__ ends<T> operator()(ends<T> a, ends<T> b) const {
    return {cuda::minimum<>{}(a.least, b.least), cuda::maximum<>{}(a.greatest, b.greatest)};
  }
};

template <class T>
trial minmax_trial(std::size_t offset, std::size_t size) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), size);
  const auto found = std::make_shared<ends<T>>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(),
                         between_extremes<T>{numbers.size()});
      },
      [](ends<T> both) { return both.least == 1 && both.greatest == 120; });
  const auto with_thrust = [=] {
    const auto [least, greatest] = thrust::minmax_element(lanewise::exec_policy(numbers.stream()),
                                                          numbers.begin(), numbers.end());
    *found = {*least, *greatest};
  };
  const auto ours = [=] { std::tie(found->least, found->greatest) = numbers.minmax(); };
  return {
      size * sizeof(T),
      {"lanewise", ours, check},
      {cub_float(size * sizeof(T), 0.98),
       {"thrust", with_thrust, check, peer_goal},
       cub_fold<T>(numbers.data(), size, ends<T>{127, 0}, widest<T>{}, widest<T>{}, found, check)}};
}

template <class T, bool OfGreatest>
trial position_trial(std::size_t offset, std::size_t size) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), size);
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
    const auto count = static_cast<std::int64_t>(size);
    if constexpr (OfGreatest) {
      require(cub::DeviceReduce::ArgMax(scratch, bytes, numbers.data(), value->data(),
                                        index->data(), count));
    } else {
      require(cub::DeviceReduce::ArgMin(scratch, bytes, numbers.data(), value->data(),
                                        index->data(), count));
    }
  });
  const auto with_cub = [=] {
    search();
    *found = *static_cast<const std::int64_t*>(copy_and_wait(index->data(), sizeof(std::int64_t)));
  };
  return {size * sizeof(T),
          {"lanewise", [=] { *found = OfGreatest ? numbers.argmax() : numbers.argmin(); }, check},
          {cub_float(size * sizeof(T), 0.98), {"cub", with_cub, check, peer_goal}}};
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
trial fused_trial(std::size_t offset, std::size_t size) {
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
  const auto rows =
      std::apply([](auto*... data) { return thrust::make_zip_iterator(data...); }, table.data());
  const std::size_t bytes = all.size() * sizeof(float);
  return {bytes,
          {"lanewise", ours, check},
          {cub_float(bytes, InDouble ? 0.97 : 0),
           {"thrust", with_thrust, check, peer_goal},
           cub_fold<moments>(rows, size, moments{}, cuda::std::plus<>{},
                             thrust::make_zip_function(to_moments{}), found, check)}};
}

struct sample {
  float weight;
  float value;
};

struct value_of {
  __host__ __device__ float operator()(const sample& each) const { return each.value; }
};

/// The sum of one member of records. The other holds random numbers too.
trial field_sum_trial(std::size_t offset, std::size_t size) {
  const auto samples = span_at<sample>(arena(2, offset * sizeof(sample)), size);
  const auto numbers = span_at<float>(arena(2, offset * sizeof(sample)), 2 * size);
  const auto found = std::make_shared<float>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(), random_number<float>{});
      },
      [=](float sum) {
        const double exact = thrust::transform_reduce(
            thrust::device, samples.begin(), samples.end(), value_of{}, 0.0, cuda::std::plus<>{});
        return std::abs(sum - exact) <= 1e-5 * exact;
      });
  return {size * sizeof(sample),
          {"lanewise", [=] { *found = samples.field(&sample::value).reduce(); }, check},
          {cub_float(size * sizeof(sample), 0),
           cub_fold<sample>(samples.data(), size, 0.0F, cuda::std::plus<>{}, value_of{}, found,
                            check)}};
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
trial exact_trial(int binades, std::size_t offset, std::size_t size) {
  const auto numbers = span_at<T>(arena(2, offset * sizeof(T)), size);
  const auto found = std::make_shared<T>();
  const checker check = finds(
      found,
      [=] {
        thrust::tabulate(thrust::device, numbers.begin(), numbers.end(),
                         cancelling<T>{numbers.size(), binades});
      },
      [](T sum) { return sum == 7; });
  // CUB has no exact sum, so the peer is its inexact one, at the same offset.
  return {size * sizeof(T),
          {"lanewise", [=] { *found = numbers.exact_sum(); }, check},
          {cub_float(size * sizeof(T), 0.97),
           cub_to_host("cub", span_at<T>(arena(1, offset * sizeof(T)), size), peer_goal)}};
}

/// Adds cases at offset 0, and cases an element in.
template <class Make>
void add_at_each_offset(const std::string& name, std::size_t row_bytes, sizes reach, Make make) {
  for (const std::size_t offset : {0, 1}) {
    add_sizes({name + (offset == 0 ? "/aligned" : "/+1"), row_bytes, reach, true},
              [=](std::size_t size) { return make(offset, size); });
  }
}

template <class T>
void add_extremes(const std::string& name, sizes reach) {
  add_at_each_offset("minmax/" + name, sizeof(T), reach, minmax_trial<T>);
  add_at_each_offset("argmin/" + name, sizeof(T), reach, position_trial<T, false>);
  add_at_each_offset("argmax/" + name, sizeof(T), sizes::one, position_trial<T, true>);
}

template <class T>
void add_exact(const std::string& name) {
  using limits = std::numeric_limits<T>;
  constexpr int all_binades = limits::max_exponent - limits::min_exponent + limits::digits;
  const auto over = [](int binades) {
    return
        [=](std::size_t offset, std::size_t size) { return exact_trial<T>(binades, offset, size); };
  };
  add_at_each_offset("exact_sum/" + name + "/narrow", sizeof(T), sizes::one, over(8));
  add_at_each_offset("exact_sum/" + name + "/wide", sizeof(T), sizes::all, over(all_binades));
}

}  // namespace

void add_reduction_cases() {
  add_extremes<std::uint8_t>("uint8", sizes::all);
  add_extremes<std::int16_t>("int16", sizes::one);
  add_extremes<float>("float", sizes::all);
  add_extremes<double>("double", sizes::all);
  add_at_each_offset("transform_reduce/4_floats", 4 * sizeof(float), sizes::all, fused_trial<true>);
  add_at_each_offset("table/reduce/4_floats", 4 * sizeof(float), sizes::all, fused_trial<false>);
  add_at_each_offset("field_sum/4B_of_8", sizeof(sample), sizes::all, field_sum_trial);
  add_exact<float>("float");
  add_exact<double>("double");
}

}  // namespace bench
