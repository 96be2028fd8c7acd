// Your own functions. They become kernels, so on the CUDA back end nvcc compiles this file.
#include <iostream>
#include <lanewise/lanewise.hpp>

#include "print.hpp"

namespace {

struct advance {
  double time_step;

  LANEWISE_HOST_DEVICE void operator()(double& position, double velocity) const {
    position += time_step * velocity;
  }
};

struct product {
  LANEWISE_HOST_DEVICE double operator()(double a, double b) const { return a * b; }
};

}  // namespace

int main() try {
  lanewise::soa_pair<double> bodies({0, 1, 2}, {4, 2, -2});

  // A function of a table gets one argument for each column.
  bodies.for_each(advance{0.5});
  print("positions", bodies.first().to_host());

  lanewise::device_array<double> products;
  products.transform_from(product{}, bodies);
  print("products", products.to_host());

  // The same products, summed in one pass with no array between.
  std::cout << "their sum: " << bodies.transform_reduce(0.0, lanewise::plus{}, product{}) << '\n';

  // An exact sum is rounded only once, so no order of adding loses the 1.
  const lanewise::device_array<double> cancelling{1e100, 1, -1e100};
  std::cout << "plain sum " << cancelling.reduce() << ", exact sum " << cancelling.exact_sum()
            << '\n';
} catch (const std::exception& error) {
  return complain(error);
}
