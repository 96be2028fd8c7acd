// Programs that have CUDA contexts of their own.
#include <cuda.h>

#include <thread>

#include "guarantees/cuda_spy.hpp"
#include "guarantees/each_operation.hpp"

using namespace guarantees;
using ints = lanewise::device_array<int>;

namespace {

/// The tests must start on a machine with no driver, so they look its functions up.
template <class Function>
Function look_up(const char* name) {
  void* function = nullptr;
  BOOST_TEST_REQUIRE(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION,
                                                      cudaEnableDefault) == cudaSuccess);
  return reinterpret_cast<Function>(function);
}

#define DRIVER(function, ...) \
  BOOST_TEST_REQUIRE(look_up<decltype(&function)>(#function)(__VA_ARGS__) == CUDA_SUCCESS)

/// A new context, which is current while it lives.
class own_context {
 public:
  own_context() {
    using create = CUresult (*)(CUcontext*, CUctxCreateParams*, unsigned, CUdevice);
    BOOST_TEST_REQUIRE(look_up<create>("cuCtxCreate")(&handle_, nullptr, 0, 0) == CUDA_SUCCESS);
  }
  own_context(const own_context&) = delete;
  own_context& operator=(const own_context&) = delete;
  ~own_context() { destroy_(handle_); }

  [[nodiscard]] CUcontext get() const { return handle_; }

 private:
  CUcontext handle_ = nullptr;
  decltype(&cuCtxDestroy) destroy_ = look_up<decltype(&cuCtxDestroy)>("cuCtxDestroy");
};

CUcontext current_context() {
  static const auto ask = look_up<decltype(&cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext handle = nullptr;
  ask(&handle);
  return handle;
}

/// Plain runs from the primary context, which leave the library with much to keep.
struct after_use {
  std::vector<reference> references{catalogue().begin(), catalogue().end()};

  void check_every_operation(lanewise::stream_ref targets, lanewise::stream_ref inputs) const {
    for (std::size_t i = 0; i < references.size(); ++i) {
      for (const auto run : {catalogue()[i].on_containers, catalogue()[i].on_views}) {
        operands on(references[i].setting_for(several_tiles, targets, inputs));
        run(on);
        BOOST_TEST(references[i].matches(on), catalogue()[i].name);
      }
    }
  }

  void check_every_operation() const {
    check_every_operation(support::stream(), support::stream());
    check_every_operation({}, {});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(contexts, after_use)

BOOST_AUTO_TEST_CASE(in_a_second_context) {
  check_every_operation();
  {
    const own_context second;
    check_every_operation();
    lanewise::trim_memory();
    BOOST_TEST(current_context() == second.get());
  }
  check_every_operation();
}

BOOST_AUTO_TEST_CASE(two_streams_of_a_second_context_do_not_share_scratch) {
  constexpr int size = 1 << 26;
  constexpr std::size_t calls = 500;
  BOOST_TEST(ints(size, 1).reduce() == size);
  const own_context second;
  const support::stream streams[2];
  const ints numbers[] = {ints(size, 1, streams[0]), ints(size, 3, streams[1])};
  ints sums[] = {ints(calls, streams[0]), ints(calls, streams[1])};
  for (std::size_t call = 0; call < 2 * calls; ++call) {
    numbers[call % 2].reduce_into(sums[call % 2].subspan(call / 2, 1), 0);
  }
  BOOST_TEST(support::holds(sums[0], std::vector(calls, size)));
  BOOST_TEST(support::holds(sums[1], std::vector(calls, 3 * size)));
}

BOOST_AUTO_TEST_CASE(on_a_stream_of_a_context_that_is_not_current) {
  const support::stream of_first;
  const own_context second;
#if CUDART_VERSION < 13000  // That runtime launches no kernel there.
  BOOST_CHECK_THROW(ints(100000, 2, of_first), lanewise::cuda_error);
#else
  const support::stream of_second;
  ints numbers(100000, 2, of_first);
  ints sum(1, 0, of_second);
  of_first.delay();
  numbers.fill(3);
  numbers.reduce_into(sum, 1);
  BOOST_TEST((sum.get(0) == 300001 && numbers.reduce() == 300000));
#endif
  BOOST_TEST(current_context() == second.get());
}

BOOST_AUTO_TEST_CASE(on_a_stream_of_a_green_context) {
  for (int round = 0; round < 2; ++round) {
    CUdevResource all{};
    CUdevResource part{};
    unsigned part_count = 1;
    CUdevResourceDesc description = nullptr;
    CUgreenCtx green = nullptr;
    CUstream stream = nullptr;
    DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
    DRIVER(cuDevSmResourceSplitByCount, &part, &part_count, &all, nullptr, 0, 8);
    DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
    DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    DRIVER(cuGreenCtxStreamCreate, &stream, green, CU_STREAM_NON_BLOCKING, 0);
    check_every_operation(stream, support::stream());
    BOOST_TEST_REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    BOOST_TEST_REQUIRE(cudaStreamDestroy(stream) == cudaSuccess);
    DRIVER(cuGreenCtxDestroy, green);
    check_every_operation();
    lanewise::trim_memory();
  }
}

BOOST_AUTO_TEST_CASE(after_a_context_was_destroyed) {
  lanewise::trim_memory();  // So that nothing of the primary context's could serve.
  for (int round = 0; round < 3; ++round) {
    const own_context short_lived;
    check_every_operation();
  }
  lanewise::trim_memory();
  check_every_operation();
}

BOOST_AUTO_TEST_CASE(a_container_may_be_destroyed_after_its_context) {
  for (const bool is_trimmed_first : {false, true}) {
    ints survivor;
    {
      const own_context short_lived;
      survivor = ints(100000, 1);
    }
    if (is_trimmed_first) {
      lanewise::trim_memory();
    }
    survivor = ints();
    BOOST_TEST((cudaDeviceSynchronize() == cudaSuccess && ints(100000, 1).reduce() == 100000));
  }
}

BOOST_AUTO_TEST_CASE(a_destroyed_context_leaves_no_memory_behind,
                     *boost::unit_test::label("timing")) {
  constexpr std::size_t bytes = std::size_t{512} << 20;
  lanewise::trim_memory();
  const std::size_t before = support::free_device_bytes();
  {
    byte_array survivor;
    {
      const own_context short_lived;
      survivor = byte_array(bytes, 1);
    }
    lanewise::trim_memory();  // Its pool must be kept for later.
  }
  lanewise::trim_memory();
  BOOST_TEST(support::free_device_bytes() > before - bytes / 2);
  for (int round = 0; round < 4; ++round) {
    const own_context short_lived;
    BOOST_TEST(byte_array(bytes, 1).reduce() == bytes);
  }
  BOOST_TEST(support::free_device_bytes() > before - 2 * bytes);  // Each cleared up after the last.
  lanewise::trim_memory();
  BOOST_TEST(support::free_device_bytes() > before - bytes / 2);
}

BOOST_AUTO_TEST_CASE(a_thread_with_no_context_is_left_with_none) {
  const support::stream targets;
  const support::stream inputs;
  for (std::size_t i = 0; i < references.size(); ++i) {
    for (const auto run : {catalogue()[i].on_containers, catalogue()[i].on_views}) {
      for (const setting& chosen : {setting{2}, setting{2, targets, inputs}}) {
        operands on(chosen);
        CUcontext afterwards = current_context();
        std::thread([&] {
          run(on);
          afterwards = current_context();
        }).join();
        const bool names_nothing =
            catalogue()[i].has(names_no_device) && chosen.target_stream == lanewise::stream_ref();
        BOOST_TEST((afterwards == nullptr) != names_nothing, catalogue()[i].name);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_result_waits_for_the_stream_where_managed_memory_is_not_shared) {
  spy.hides_managed_sharing = true;
  const own_context fresh;
  const ints numbers(100, 1);
  spy.hides_managed_sharing = false;
  const long before = spy.stream_waits;
  for (int call = 0; call < 100; ++call) {
    BOOST_TEST(numbers.reduce() == 100);
  }
  BOOST_TEST(spy.stream_waits - before == 100);
}

BOOST_AUTO_TEST_CASE(after_the_device_was_reset) {
  check_every_operation();
  BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
  check_every_operation({}, {});
  lanewise::trim_memory();
  check_every_operation();
}

BOOST_AUTO_TEST_SUITE_END()
