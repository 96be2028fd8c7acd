// The drop-ins under CUDA's policies and within kernels, and the containers with CUB.
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <lanewise/thrust.hpp>

#include "support/checks.hpp"
#include "support/graph.hpp"

BOOST_AUTO_TEST_SUITE(drop_in_policies)

using support::holds;
using ints = lanewise::device_array<int>;

namespace {

using allocator = thrust::device_allocator<char>;
using allocating_policy = decltype(thrust::cuda::par(allocator()).on(nullptr));

/// Made as RMM makes its own.
struct derived_policy : allocating_policy {
  explicit derived_policy(cudaStream_t on)
      : allocating_policy(thrust::cuda::par(allocator()).on(on)) {}
};

/// Each drop-in must come after the work on `stream`, and wait for it just if Thrust's does.
template <class Policy>
void check_policy(const Policy& policy, const support::stream& stream) {
  ints in(4, stream);
  ints out(4, stream);
  const auto waits = [&](auto call) {
    call();  // Loading its kernel could wait.
    in.fill(0);
    in.synchronize();
    stream.delay(40);
    in.subspan(0, 1).fill(7);
    call();
    return cudaStreamQuery(stream.get()) == cudaSuccess;
  };

  for (const int size : {0, 1, 4}) {
    int* const first = in.data();
    int* const last = first + size;
    const bool reverse_waits = waits([&] { thrust::reverse(policy, first, last); });
    BOOST_TEST(waits([&] { lanewise::reverse(policy, first, last); }) == reverse_waits);
    BOOST_TEST(in.get(size == 4 ? 3 : 0) == 7);

    const bool copy_waits = waits([&] { thrust::reverse_copy(policy, first, last, out.data()); });
    out.fill(0);
    BOOST_TEST(waits([&] { lanewise::reverse_copy(policy, first, last, out.data()); }) ==
               copy_waits);
    BOOST_TEST((size == 0 || out.get(size - 1) == 7));

    int sum = 0;
    BOOST_TEST(waits([&] { sum = lanewise::reduce(policy, first, last); }));
    BOOST_TEST(sum == (size == 0 ? 0 : 7));
  }
}

__global__ void use_in_kernel(int* a, int* b, int* out) {
  const auto rows = thrust::make_zip_iterator(thrust::make_tuple(a, b));
  lanewise::reverse(thrust::seq, rows, rows + 4);
  lanewise::reverse(thrust::device, rows, rows + 2);
  lanewise::reverse(thrust::seq, b + 2, b + 4);
  lanewise::reverse_copy(thrust::seq, a, a + 2, out);
  lanewise::reverse_copy(thrust::device, b, b + 2, out + 2);
  out[4] = lanewise::reduce(thrust::seq, a, a + 4) + lanewise::reduce(thrust::device, b, b + 4);
}

}  // namespace

/// nvcc wants an extended lambda in a function that has a name outside this file.
int largest_by_lambda(const ints& numbers) {  // NOLINT(misc-use-internal-linkage)
#if defined(__NVCC__)
  const auto larger = [] __device__(int a, int b) -> int { return a < b ? b : a; };
  const auto unnamed = [] __device__(int a, int b) { return a < b ? b : a; };
  const auto negated = [] __device__(int a) { return -a; };
#else  // Clang, which lints this file, has stricter rules for device-only functions.
  const auto larger = lanewise::maximum{};
  const auto unnamed = larger;
  const auto negated = cuda::std::negate<>{};
#endif
  return lanewise::reduce(numbers.begin(), numbers.end(), 0, larger) + numbers.reduce(0, larger) +
         lanewise::reduce(numbers.begin(), numbers.end(), 0, unnamed) +
         numbers.transform_reduce(0, unnamed, negated);
}

BOOST_AUTO_TEST_CASE(each_policy_runs_on_its_stream_and_waits_as_in_thrust) {
  const support::stream stream;
  allocator memory;
  check_policy(thrust::cuda::par.on(stream.get()), stream);
  check_policy(thrust::cuda::par_nosync.on(stream.get()), stream);
  check_policy(thrust::cuda::par(memory).on(stream.get()), stream);
  check_policy(thrust::cuda::par_nosync(memory).on(stream.get()), stream);
  check_policy(derived_policy(stream.get()), stream);
  check_policy(lanewise::exec_policy(stream), stream);
}

BOOST_AUTO_TEST_CASE(policies_on_the_default_stream) {
  ints numbers{1, 2, 3};
  lanewise::reverse(thrust::cuda::par, numbers.begin(), numbers.end());
  BOOST_TEST(cudaStreamQuery(cudaStreamLegacy) == cudaSuccess);
  lanewise::reverse(thrust::cuda::par_nosync, numbers.data(), numbers.data() + 2);
  BOOST_TEST(holds(numbers, {2, 3, 1}));
}

BOOST_AUTO_TEST_CASE(within_a_kernel) {
  ints a{3, 5, 7, 9};
  ints b{30, 50, 70, 90};
  ints out(5);
  use_in_kernel<<<1, 1>>>(a.data(), b.data(), out.data());
  BOOST_TEST((holds(a, {7, 9, 5, 3}) && holds(b, {70, 90, 30, 50})));
  BOOST_TEST(holds(out, {9, 7, 90, 70, 264}));
}

BOOST_AUTO_TEST_CASE(an_extended_lambda) { BOOST_TEST(largest_by_lambda(ints{4, 9, 2}) == 27); }

BOOST_AUTO_TEST_CASE(failures_arrive_as_thrusts_exception) {
  const support::stream stream;
  const ints numbers(4, stream);
  BOOST_TEST_REQUIRE(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal) ==
                     cudaSuccess);
  BOOST_TEST(support::throws<thrust::system_error>(
      [&] {
        return lanewise::reduce(lanewise::exec_policy(stream), numbers.begin(), numbers.end());
      },
      {"capture"}));
  cudaGraph_t graph = nullptr;
  BOOST_TEST(cudaStreamEndCapture(stream.get(), &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
}

BOOST_AUTO_TEST_CASE(thrust_in_a_graph_replays_and_updates) {
  constexpr std::size_t size = 1000000;
  const support::stream stream;
  ints numbers(size, stream);
  const auto scan = [&] {
    numbers.fill(1);
    thrust::inclusive_scan(lanewise::exec_policy(stream), numbers.begin(), numbers.end(),
                           numbers.begin());
  };
  support::counting_resource own;
  for (auto* resource : {lanewise::default_memory_resource(), lanewise::cuda_malloc_resource(),
                         static_cast<lanewise::memory_resource*>(&own)}) {
    lanewise::set_default_memory_resource(resource);
    const support::graph steps(stream.get(), scan, support::edges::any);
    for (int replay = 0; replay < 4; ++replay) {
      lanewise::trim_memory();
      numbers.fill(0);
      steps.replay(stream.get());
      BOOST_TEST(holds(numbers, support::counting(size, 1)));
      BOOST_TEST((replay != 2 || steps.update(stream.get(), scan)));
    }
  }
  lanewise::set_default_memory_resource(nullptr);
  BOOST_TEST(own.allocations == 0U);
}

BOOST_AUTO_TEST_CASE(containers_with_cub) {
  const ints numbers{1, 2, 3, 4};
  ints out(5);
  lanewise::device_array<char> scratch(1 << 16, lanewise::no_init);
  std::size_t bytes = scratch.size();
  const auto tail = out.subspan(4, 1);
  BOOST_TEST(cub::DeviceScan::InclusiveSum(scratch.data(), bytes, numbers.begin(), out.begin(), 4,
                                           out.stream()) == cudaSuccess);
  BOOST_TEST(cub::DeviceReduce::Sum(scratch.data(), bytes, out.view().cbegin(), tail.data(), 4,
                                    out.stream()) == cudaSuccess);
  BOOST_TEST(holds(out, {1, 3, 6, 10, 20}));
}

BOOST_AUTO_TEST_SUITE_END()
