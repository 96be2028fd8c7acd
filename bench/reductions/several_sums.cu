// The energy and momentum of particles: four exact sums in one call, beside four calls.
#include <cuda/std/array>

#include "support/sums.hpp"
#include "support/tables.hpp"

namespace bench {
namespace {

template <class T>
using four = cuda::std::array<T, 4>;

template <class T>
struct invariants {
  __device__ four<T> operator()(T mass, T x, T y, T z) const {
    return {mass * x, mass * y, mass * z, mass * fma(x, x, fma(y, y, z * z)) / 2};
  }
};

/// A call of its own reads only the columns that it needs.
template <class T, int Which>
struct one_invariant {
  __device__ T operator()(T mass, T x, T y, T z) const {
    return invariants<T>{}(mass, x, y, z)[Which];
  }
};

template <class T>
struct random_row {
  __device__ thrust::tuple<T, T, T, T> operator()(std::size_t i) const {
    const random_number<T> next;
    return {next(4 * i), next(4 * i + 1) - T{0.5}, next(4 * i + 2) - T{0.5},
            next(4 * i + 3) - T{0.5}};
  }
};

template <class T>
trial four_sums(std::size_t size) {
  const auto table = make_room<lanewise::soa<T, T, T, T>>(size);
  table->generate(random_row<T>{});
  const auto singly = [=] {
    return four<T>{table->exact_sum(one_invariant<T, 0>{}), table->exact_sum(one_invariant<T, 1>{}),
                   table->exact_sum(one_invariant<T, 2>{}),
                   table->exact_sum(one_invariant<T, 3>{})};
  };
  const auto found = std::make_shared<four<T>>();
  const checker check = [=, expected = singly()](const std::function<void()>& run) {
    *found = {};
    run();
    return *found == expected;
  };
  return {4 * size * sizeof(T),
          {"lanewise", [=] { *found = table->exact_sum(invariants<T>{}); }, check},
          {yardstick({"four-calls", [=] { *found = singly(); }, check, 1.5}),
           cub_float(4 * size * sizeof(T), 0)}};
}

}  // namespace

void add_several_sum_cases() {
  for (const int bits : {17, 24}) {
    const std::string size = "/2^" + std::to_string(bits);
    add_case("four_exact_sums/float" + size, time_with_waits,
             [=] { return four_sums<float>(1 << bits); });
    add_case("four_exact_sums/double" + size, time_with_waits,
             [=] { return four_sums<double>(1 << bits); });
  }
}

}  // namespace bench
