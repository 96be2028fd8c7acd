// `a + b` on arrays of 1 GiB, beside Thrust, CUB and a plain copy.
#include <thrust/equal.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/transform.h>

#include <cub/device/device_transform.cuh>

#include "sums.hpp"

namespace bench {
namespace {

template <class T>
struct add {
  __host__ __device__ T operator()(T a, T b) const { return static_cast<T>(a + b); }
};

/// What place `i` should get, where `b` holds the random numbers that follow `a`'s.
template <class T>
struct expected_sum {
  std::size_t size;
  bool is_reversed;

  __host__ __device__ T operator()(std::size_t i) const {
    const random_number<T> number;
    return add<T>{}(number(i), number(is_reversed ? 2 * size - 1 - i : size + i));
  }
};

template <class T, bool Reversed>
trial transform_trial(std::size_t offset) {
  const std::size_t size = gibibyte / sizeof(T) - offset;
  const auto a = span_at<T>(arena(0, offset * sizeof(T)), size);
  const auto b = span_at<T>(arena(2, 3 * offset * sizeof(T)), size);
  const auto sum = span_at<T>(arena(1, 2 * offset * sizeof(T)), size);
  const checker check = [=](const std::function<void()>& run) {
    const thrust::counting_iterator<std::size_t> place(0);
    thrust::transform(thrust::device, place, place + size, a.begin(), random_number<T>{});
    thrust::transform(thrust::device, place + size, place + 2 * size, b.begin(),
                      random_number<T>{});
    poison(reinterpret_cast<std::byte*>(sum.data()), size * sizeof(T));
    run();
    return thrust::equal(thrust::device, sum.begin(), sum.end(),
                         thrust::make_transform_iterator(place, expected_sum<T>{size, Reversed}));
  };

  const auto second = [=] {
    if constexpr (Reversed) {
      return b.reversed();
    } else {
      return b;
    }
  }();
  const auto with_thrust = [=] {
    thrust::transform(thrust::cuda::par_nosync, a.begin(), a.end(), second.begin(), sum.begin(),
                      add<T>{});
  };
  const auto with_cub = [=] {
    require(cub::DeviceTransform::Transform(cuda::std::tuple(a.begin(), second.begin()), sum.data(),
                                            static_cast<int>(size), add<T>{}));
  };
  return {3 * size * sizeof(T),
          {"lanewise", [=] { sum.transform_from(add<T>{}, a, second); }, check},
          {plain_copy(3 * size * sizeof(T) / 2, 0.97),
           {"thrust", with_thrust, check, peer_goal},
           {"cub", with_cub, check, peer_goal}}};
}

template <class T>
void add_type(const std::string& name) {
  for (const std::size_t offset : {0, 1}) {
    const std::string row = "transform/" + name + (offset == 0 ? "/aligned" : "/odd");
    add_row(row, event_time, [=] { return transform_trial<T, false>(offset); });
    add_row(row + "/reversed", event_time, [=] { return transform_trial<T, true>(offset); });
  }
}

}  // namespace

void add_transform_rows() {
  add_type<std::uint8_t>("uint8");
  add_type<std::uint16_t>("uint16");
  add_type<float>("float");
  add_type<double>("double");
}

}  // namespace bench
