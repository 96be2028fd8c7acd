// How the library behaves towards the CUDA runtime and the rest of a program that uses it.
#include <cuda_fp16.h>

#include <stdexcept>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(runtime)

using support::holds;
using support::throws;
using ints = lanewise::device_array<int>;

namespace {

__global__ void scale(lanewise::device_span<int> numbers, lanewise::soa_span<const int, int> pair) {
  const auto tail = numbers.subspan(1, numbers.size() - 1);
  if (threadIdx.x < tail.size() && !pair.empty()) {
    tail[threadIdx.x] *= pair.first()[0] + pair.second()[0];
  }
}

struct sample {
  char kind;
  int count;
};

__global__ void add_backwards(lanewise::field_span<int> counts,
                              lanewise::reversed_view<lanewise::soa_span<int, int>> pair) {
  for (const auto i : lanewise::grid_stride(counts.size())) {
    atomicAdd(&counts[i], pair.column<0>()[i]);
  }
}

/// Lets the next kernel start at once, and writes a millisecond later.
__global__ void count_late(lanewise::device_span<int> numbers) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  for (const long long end = clock64() + 2'000'000; clock64() < end;) {
  }
  for (const auto i : lanewise::grid_stride(numbers.size())) {
    numbers[i] = static_cast<int>(i);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_kernel_that_starts_early_still_waits_for_its_input) {
  const support::stream stream;
  const std::vector<int> expected = support::reversed(support::counting<int>(100000));
  for (int round = 0; round < 2; ++round) {  // In the first, loading the kernels waits.
    ints numbers(expected.size(), stream);
    count_late<<<1, 256, 0, stream.get()>>>(numbers);
    for (int turn = 0; turn < 101; ++turn) {
      numbers.reverse_in_place();
    }
    BOOST_TEST(numbers.reduce() == 4999950000);
    BOOST_TEST(holds(numbers, expected));
  }
}

BOOST_AUTO_TEST_CASE(views_work_in_a_users_kernel) {
  const support::stream stream;
  ints numbers({1, 2, 3}, stream);
  lanewise::soa_pair<int> pair(ints({4}, stream), ints({6}, stream));
  scale<<<1, 32, 0, numbers.stream()>>>(numbers, pair);
  BOOST_TEST(holds(numbers, {1, 20, 30}));
}

BOOST_AUTO_TEST_CASE(a_grid_stride_visits_each_index_once_in_any_launch) {
  const std::vector<int> numbers = support::counting<int>(10007);
  lanewise::soa_pair<int> pair(ints{numbers}, ints{numbers});
  for (const auto& [grid, lanes] : {std::pair{dim3(1), dim3(1)}, std::pair{dim3(100), dim3(256)},
                                    std::pair{dim3(2, 3, 4), dim3(5, 3, 2)}}) {
    lanewise::device_array<sample> samples(numbers.size());
    add_backwards<<<grid, lanes>>>(samples.field(&sample::count), pair.reversed());
    ints counts;
    samples.field(&sample::count).copy_to(counts);
    BOOST_TEST(holds(counts, support::reversed(numbers)));
  }
}

BOOST_AUTO_TEST_CASE(stream_zero_is_the_legacy_stream) {
  BOOST_TEST(lanewise::stream_ref().get() == cudaStreamLegacy);
  BOOST_TEST(lanewise::stream_ref(cudaStream_t{}).get() == cudaStreamLegacy);
  BOOST_TEST(holds(ints({1, 2}, cudaStreamPerThread).reverse(), {2, 1}));
}

BOOST_AUTO_TEST_CASE(halves_in_their_own_type) {
  const lanewise::device_array<__half> halves{2.0F, -3.0F, 0.5F};
  BOOST_TEST(static_cast<float>(halves.reduce(__half(1.0F))) == 0.5F);
  BOOST_TEST(static_cast<float>(halves.reduce(__half(1.0F), lanewise::minimum{})) == -3.0F);
}

BOOST_AUTO_TEST_CASE(pageable_memory_passes_only_where_the_device_reaches_it) {
  std::vector<int> host{1, 2, 3};
  int reaches = 0;
  BOOST_TEST_REQUIRE(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, 0) ==
                     cudaSuccess);
  const auto sum = [&] { return lanewise::device_span<int>(host).reduce(); };
  if (reaches != 0) {
    BOOST_TEST(sum() == 6);
  } else {
    BOOST_TEST(throws<std::invalid_argument>(sum, {"host memory"}));
  }
}

BOOST_AUTO_TEST_CASE(a_failure_leaves_no_error_behind) {
  BOOST_TEST(throws<lanewise::out_of_memory>([] { return ints(std::size_t{1} << 45); }));
  BOOST_TEST(cudaGetLastError() == cudaSuccess);
}

BOOST_AUTO_TEST_CASE(no_hidden_waits, *boost::unit_test::label("timing")) {
  const support::stream busy;
  const support::stream own;
  const auto work = [&] {
    const ints numbers(100000, lanewise::no_init, own);
    ints result(1, lanewise::no_init, own);
    numbers.reduce_into(result, 0);
    own.delay(0);
    result.synchronize();
  };
  work();                   // Loads the kernels.
  lanewise::trim_memory();  // So that the scratch and the pool's memory are allocated again.
  busy.delay(500);
  work();
  BOOST_TEST(cudaStreamQuery(busy.get()) == cudaErrorNotReady);
  lanewise::stream_ref(busy).synchronize();
}

BOOST_AUTO_TEST_CASE(the_pool_keeps_memory_until_it_is_trimmed) {
  constexpr std::size_t bytes = std::size_t{256} << 20;
  lanewise::device_array<char>(bytes, lanewise::no_init).synchronize();
  lanewise::stream_ref().synchronize();
  const std::size_t before = support::free_device_bytes();
  lanewise::trim_memory();
  BOOST_TEST(support::free_device_bytes() >= before + bytes / 2);
}

BOOST_AUTO_TEST_SUITE_END()
