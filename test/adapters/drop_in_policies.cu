// The drop-ins under CUDA's policies and within kernels, and the containers with CUB.
#include <thrust/device_vector.h>
#include <thrust/equal.h>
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

struct falling_runs {
  int size;
  int run;

  __device__ int operator()(std::size_t i) const { return (size - 1 - static_cast<int>(i)) / run; }
};

struct is_seven {
  __host__ __device__ bool operator()(int number) const { return number == 7; }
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

    const bool fill_waits = waits([&] { thrust::fill(policy, first, last, 3); });
    BOOST_TEST(waits([&] { lanewise::fill(policy, first, last, 3); }) == fill_waits);
    BOOST_TEST(in.get(0) == (size == 0 ? 7 : 3));
  }

  const auto long_size = static_cast<int>(lanewise::detail::tuning::most_short_fill_elements) + 1;
  ints filled(long_size, stream);
  const bool fill_waits = waits([&] { thrust::fill_n(policy, filled.data(), long_size, 2); });
  BOOST_TEST(waits([&] { lanewise::fill_n(policy, filled.data(), long_size, 3); }) == fill_waits);
  BOOST_TEST(filled.get(0) == 3);

  // These return what they have found, and so always wait.
  int* const first = in.data();
  int* found = nullptr;
  int sum = 0;
  BOOST_TEST(waits([&] {
    sum = lanewise::transform_reduce(policy, first, first + 4, is_seven{}, 0, cuda::std::plus<>());
  }));
  BOOST_TEST((waits([&] { found = lanewise::min_element(policy, first, first + 4); }) &&
              found == first + 1));
  BOOST_TEST((
      waits([&] { found = lanewise::copy_if(policy, first, first + 4, out.data(), is_seven{}); }) &&
      found == out.data() + 1));
  BOOST_TEST((waits([&] { found = lanewise::remove_if(policy, first, first + 4, is_seven{}); }) &&
              found == first + 3 && sum == 1));

  // A sort waits where a fill does. Thrust's own may also wait as it frees its temporaries.
  for (const std::size_t size : {4, 9000}) {
    in.resize(size);
    lanewise::soa_pair<int> rows(size, stream);
    const bool sort_waits =
        waits([&] { lanewise::sort_by_key(policy, in.begin(), in.end(), rows.begin()); });
    BOOST_TEST(in.get(size - 1) == 7);
    BOOST_TEST(sort_waits == fill_waits);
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

__global__ void use_others_in_kernel(int* keys, int* out) {
  lanewise::fill(thrust::device, out, out + 4, 7);
  lanewise::fill_n(thrust::seq, out, 1, 1);
  lanewise::sort_by_key(thrust::device, keys, keys + 3, out);
  out[3] =
      *lanewise::max_element(thrust::device, keys, keys + 3) +
      lanewise::transform_reduce(thrust::device, out, out + 3, is_seven{}, 0, cuda::std::plus<>());
  lanewise::copy_if(thrust::device, keys, keys + 3, out, out + 4, is_seven{});
  lanewise::remove_if(thrust::device, keys, keys + 3, out, is_seven{});
}

}  // namespace

// nvcc wants an extended lambda in a function that has a name outside this file.

/// Removes the odd numbers, and returns the mean of the greatest two.
int mean_of_top_evens(ints& numbers) {  // NOLINT(misc-use-internal-linkage)
  const auto last = lanewise::remove_if(numbers.begin(), numbers.end(),
                                        [] __device__(int x) { return x % 2 != 0; });
  const auto falls = [] __host__ __device__(int a, int b) { return a > b; };
  const int greatest = *lanewise::min_element(numbers.begin(), last, falls);
  ints others(numbers.size());
  const auto others_end = lanewise::copy_if(numbers.begin(), last, others.begin(),
                                            [=] __device__(int x) { return x != greatest; });
  return (greatest + *lanewise::max_element(others.begin(), others_end)) / 2;
}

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

  ints keys{5, -1, 2};
  ints more(6);
  use_others_in_kernel<<<1, 1>>>(keys.data(), more.data());
  BOOST_TEST((keys.get(0) == 5 && holds(more, {7, 7, 1, 7, -1, 2})));
}

BOOST_AUTO_TEST_CASE(extended_lambdas) {
  BOOST_TEST(largest_by_lambda(ints{4, 9, 2}) == 27);
  ints numbers{4, 9, 2, 8, 6};
  BOOST_TEST(mean_of_top_evens(numbers) == 7);
}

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

BOOST_AUTO_TEST_CASE(a_sort_that_does_not_wait_can_be_captured) {
  const support::stream stream;
  const std::vector<int> rising = support::counting(9000, -4000);
  ints keys(rising, stream);
  lanewise::soa_pair<int> rows(keys.clone(), keys.clone());
  const support::graph step(stream.get(), [&] {
    lanewise::sort_by_key(lanewise::exec_policy(stream), keys.begin(), keys.end(), rows.begin(),
                          cuda::std::greater<>());
  });
  step.replay(stream.get());
  BOOST_TEST(
      (holds(keys, support::reversed(rising)) && holds(rows.second(), support::reversed(rising))));
}

BOOST_AUTO_TEST_CASE(long_ranges_have_one_result_whoever_takes_them,
                     *boost::unit_test::label("timing")) {
  constexpr int size = (1 << 24) + 5;
  for (const int run : {1, 64}) {  // Only long runs of equal keys stay with lanewise.
    ints keys(size);
    ints rows(size);
    keys.generate(falling_runs{size, run});
    rows.generate(falling_runs{size, 1});
    ints expected = rows.clone();
    expected.sort_by(keys);
    lanewise::sort_by_key(keys.begin(), keys.end(), rows.begin());
    BOOST_TEST(thrust::equal(rows.begin(), rows.end(), expected.begin()));
    BOOST_TEST(lanewise::transform_reduce(keys.begin(), keys.end(), is_seven{}, 0,
                                          cuda::std::plus<>()) == run);
    BOOST_TEST((lanewise::min_element(keys.rbegin(), keys.rend()) - keys.rbegin() == size - run));
    BOOST_TEST(
        (lanewise::remove_if(keys.begin(), keys.end(), is_seven{}) - keys.begin() == size - run));
  }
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
