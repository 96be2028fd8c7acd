// Built with -rdc=true: every kernel that takes a user's function calls one from another file.
#include <lanewise/lanewise.hpp>
#include <numeric>
#include <vector>

#include "packaging/flags/hungry_function.hpp"

namespace {

struct calls_it {
  __device__ float operator()(float number) const { return hungry(number); }
};

struct assigns_it {
  __device__ void operator()(float number, float& result) const { result = hungry(number); }
};

struct adds_beside_it {
  __device__ float operator()(float a, float b) const { return a < 0 ? hungry(a) : a + b; }
};

__global__ void call_directly(lanewise::soa_span<float, float> rows) {
  for (const auto i : lanewise::grid_stride(rows.size())) {
    rows.second()[i] = hungry(rows.first()[i]);
  }
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  bool is_right = true;
  for (const std::size_t size : {1, 1100, 2000, 300001}) {
    std::vector<float> counting(size);
    std::iota(counting.begin(), counting.end(), 0.0F);
    lanewise::soa_pair<float> rows(lanewise::device_array<float>{counting},
                                   lanewise::device_array<float>(size));
    call_directly<<<100, 256>>>(rows);
    const lanewise::device_array<float> expected(rows.second().to_host());
    const auto numbers = rows.first();

    lanewise::device_array<float> by_words;
    lanewise::device_array<double> staged;
    by_words.transform_from(calls_it{}, numbers);
    staged.transform_from(calls_it{}, numbers);
    rows.second().fill(0);
    rows.for_each(assigns_it{});
    // The sums have the bits of the library's own kernel, whose blocks have twice the threads.
    is_right = is_right && by_words.to_host() == expected.to_host() &&
               rows.second().to_host() == expected.to_host() &&
               static_cast<float>(staged.exact_sum()) == expected.exact_sum() &&
               numbers.exact_sum(calls_it{}) == expected.exact_sum() &&
               numbers.transform_reduce(0.0F, lanewise::plus{}, calls_it{}) == expected.reduce() &&
               expected.reduce(0.0F, adds_beside_it{}) == expected.reduce();
  }
  return is_right ? 0 : 1;
}
