// `a + b`, and an update of each row in place, beside Thrust, CUB and a plain copy.
#include <thrust/equal.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include "support/sums.hpp"
#include "support/tables.hpp"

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

/// Checks that a run leaves `a + b` in `sum`, which may be `a`.
template <class T>
checker adds(lanewise::device_span<T> sum, lanewise::device_span<T> a, lanewise::device_span<T> b,
             bool is_reversed = false) {
  return [=, size = sum.size()](const std::function<void()>& run) {
    const thrust::counting_iterator<std::size_t> place(0);
    poison(reinterpret_cast<std::byte*>(sum.data()), size * sizeof(T));
    thrust::transform(thrust::device, place, place + size, a.begin(), random_number<T>{});
    thrust::transform(thrust::device, place + size, place + 2 * size, b.begin(),
                      random_number<T>{});
    run();
    return thrust::equal(
        thrust::device, sum.begin(), sum.end(),
        thrust::make_transform_iterator(place, expected_sum<T>{size, is_reversed}));
  };
}

template <class T, bool Reversed>
trial transform_trial(std::size_t offset, std::size_t most) {
  const std::size_t size = most - offset;
  const auto a = span_at<T>(arena(0, offset * sizeof(T)), size);
  const auto b = span_at<T>(arena(2, 3 * offset * sizeof(T)), size);
  const auto sum = span_at<T>(arena(1, 2 * offset * sizeof(T)), size);
  const checker check = adds(sum, a, b, Reversed);
  const auto second = [=] {
    if constexpr (Reversed) {
      return b.reversed();
    } else {
      return b.subspan(0, size);
    }
  }();
  const auto with_thrust = [=] {
    thrust::transform(thrust::cuda::par_nosync, a.begin(), a.end(), second.begin(), sum.begin(),
                      add<T>{});
  };
  return {3 * size * sizeof(T),
          {"lanewise", [=] { sum.transform_from(add<T>{}, a, second); }, check},
          {plain_copy(3 * size * sizeof(T) / 2, 0.97),
           {"thrust", with_thrust, check, peer_goal},
           cub_transform(check, sum, add<T>{}, a.begin(), second.begin())}};
}

struct exchange {
  template <class T>
  __host__ __device__ void operator()(T& a, T& b) const {
    const T old_a = a;
    a = b;
    b = old_a;
  }
};

struct add_to_first {
  __host__ __device__ void operator()(float& a, float& b, float& /*unused*/) const { a += b; }
};

struct add_into_last {
  __host__ __device__ void operator()(float& a, float& b, float& sum) const { sum = a + b; }
};

template <class Table, class Function>
trial for_each_trial(Table table, Function function, std::size_t bytes, const checker& check) {
  const auto rows =
      std::apply([](auto*... data) { return thrust::make_zip_iterator(data...); }, table.data());
  const auto with_thrust = [=] {
    thrust::for_each_n(thrust::cuda::par_nosync, rows, table.size(),
                       thrust::make_zip_function(function));
  };
  return {bytes,
          {"lanewise", [=] { table.for_each(function); }, check},
          {plain_copy(bytes / 2, 0), {"thrust", with_thrust, check, peer_goal}}};
}

/// Reads and writes both columns, which start `offset` elements in, and twice as many.
template <class T>
trial exchange_trial(std::size_t offset, std::size_t size) {
  const lanewise::soa_span table(span_at<T>(arena(2, offset * sizeof(T)), size),
                                 span_at<T>(arena(3, 2 * offset * sizeof(T)), size));
  const operands before = columns_of(table);
  return for_each_trial(
      table, exchange{}, 2 * bytes_of(before),
      turns(before, {{before[0].first, before[1].second}, {before[1].first, before[0].second}}));
}

/// Three columns that start `offset` rows in, as a `subspan` does.
template <bool InPlace>
trial update_trial(std::size_t offset, std::size_t size) {
  const auto column = [&](int i) {
    return span_at<float>(arena((i + 2) % 4, offset * sizeof(float)), size);
  };  // The copy writes arena 1.
  const lanewise::soa_span table(column(0), column(1), column(2));
  return for_each_trial(table, std::conditional_t<InPlace, add_to_first, add_into_last>{},
                        3 * size * sizeof(float),
                        adds(column(InPlace ? 0 : 2), column(0), column(1)));
}

template <class Make>
void add_for_each(const std::string& name, std::size_t row_bytes, Make make) {
  for (const std::size_t offset : {0, 1}) {
    add_sizes({"for_each/" + name + (offset == 0 ? "/aligned" : "/+1"), row_bytes, sizes::all},
              [=](std::size_t size) { return make(offset, size); });
  }
}

template <class T>
void add_type(const std::string& name) {
  for (const std::size_t offset : {0, 1}) {
    const std::string row = "transform/" + name + (offset == 0 ? "/aligned" : "/odd");
    add_sizes({row, sizeof(T), all_sizes_if(sizeof(T) != 2)},
              [=](std::size_t size) { return transform_trial<T, false>(offset, size); });
    add_sizes({row + "/reversed", sizeof(T), sizes::one},
              [=](std::size_t size) { return transform_trial<T, true>(offset, size); });
  }
}

}  // namespace

void add_transform_cases() {
  add_type<std::uint8_t>("uint8");
  add_type<std::uint16_t>("uint16");
  add_type<float>("float");
  add_type<double>("double");
  add_for_each("swap_1B", 2, exchange_trial<std::uint8_t>);
  add_for_each("swap_4B", 8, exchange_trial<std::uint32_t>);
  add_for_each("swap_24B", 48, exchange_trial<element<24>>);
  add_for_each("update", sizeof(float), update_trial<true>);
  add_for_each("assign", sizeof(float), update_trial<false>);
}

}  // namespace bench
