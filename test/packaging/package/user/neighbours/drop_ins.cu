// The drop-ins on the iterators of CCCL 3.5, and the header kernels as that compiles them.
#include <thrust/reverse.h>

#include <cuda/iterator>
#include <cuda/std/iterator>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <vector>

namespace {

struct product {
  LANEWISE_HOST_DEVICE double operator()(int a, double b) const { return a * b; }
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): memory.cpp declares it.
bool drop_ins_work() {
  lanewise::soa<int, double> in({1, 2, 3}, {4, 5, 6});
  lanewise::soa<int, double> out(3);
  const auto rows = cuda::make_zip_iterator(in.first().begin(), in.second().begin());
  const auto mixed = cuda::make_zip_iterator(
      out.first().data(), cuda::std::make_reverse_iterator(out.second().data() + 3));
  const auto backwards = cuda::std::make_reverse_iterator(rows + 3);
  static_assert(lanewise::detail::is_plain<std::decay_t<decltype(mixed)>> &&
                lanewise::detail::reverses_columns<std::decay_t<decltype(backwards)>,
                                                   decltype(out.rbegin())>);

  lanewise::reverse(rows, rows + 3);
  thrust::reverse(in.first().begin(), in.first().end());  // These compile only with our headers.
  thrust::reverse(in.first().rbegin(), in.first().rend());
  lanewise::reverse_copy(lanewise::exec_policy(), backwards, backwards + 3, out.rbegin());
  lanewise::reverse(thrust::device, mixed, mixed + 2);
  const auto first = cuda::std::make_reverse_iterator(in.first().end());
  return in.first().to_host() == std::vector{3, 2, 1} &&
         out.first().to_host() == std::vector{2, 1, 3} &&
         out.second().to_host() == std::vector<double>{4, 6, 5} &&
         lanewise::reduce(first, first + 2) == 3 && out.exact_sum(product{}) == 29;
}
