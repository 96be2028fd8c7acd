// Graph capture.
#include <functional>

#include "support/checks.hpp"

using support::holds;
using support::throws;
using ints = lanewise::device_array<int>;

namespace {

class graph {
 public:
  graph(const support::stream& stream, const std::function<void()>& work) {
    BOOST_TEST_REQUIRE(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal) ==
                       cudaSuccess);
    work();
    cudaGraph_t captured = nullptr;
    BOOST_TEST_REQUIRE(cudaStreamEndCapture(stream.get(), &captured) == cudaSuccess);
    cudaGraph_t clone = nullptr;
    BOOST_TEST_REQUIRE(cudaGraphClone(&clone, captured) == cudaSuccess);
    BOOST_TEST_REQUIRE(cudaGraphInstantiate(&instance_, clone) == cudaSuccess);
    cudaGraphDestroy(clone);
    cudaGraphDestroy(captured);
  }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  ~graph() { cudaGraphExecDestroy(instance_); }

  void replay(const support::stream& stream) const {
    BOOST_TEST_REQUIRE(cudaGraphLaunch(instance_, stream.get()) == cudaSuccess);
  }

 private:
  cudaGraphExec_t instance_ = nullptr;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(graphs)

BOOST_AUTO_TEST_CASE(operations_replay) {
  const support::stream stream;
  ints a(100000, lanewise::no_init, stream);
  ints b(100000, lanewise::no_init, stream);
  ints both(200000, lanewise::no_init, stream);
  ints sum({0});  // On a stream outside the capture.
  const graph steps(stream, [&] {
    b.fill(1);
    both.interleave_from(a, b);
    both.reverse_in_place();
    both.deinterleave_into(a, b);
    both.subspan(1, 199999).reduce_into(sum, 0);
  });

  for (int value = 2; value < 5; ++value) {
    a.fill(value);
    steps.replay(stream);
    BOOST_TEST((a.reduce() == 100000 && b.get(5) == value));
    BOOST_TEST(sum.get(0) == 100000 * value + 99999);
  }
}

BOOST_AUTO_TEST_CASE(a_call_that_must_wait_or_allocate_leaves_the_capture_usable) {
  const support::stream stream;
  ints array({1, 2, 3}, stream);
  const graph steps(stream, [&] {
    const auto refused = [](auto call) { return throws<lanewise::cuda_error>(call, {"capture"}); };
    BOOST_TEST(refused([&] { return array.reduce(); }));
    BOOST_TEST(refused([&] { return array.to_host(); }));
    BOOST_TEST(refused([&] { array.set(0, 9); }));
    BOOST_TEST(refused([&] { array.synchronize(); }));
    BOOST_TEST(refused([&] { array.resize(100); }));
    array.reverse_in_place();
  });
  steps.replay(stream);
  BOOST_TEST(holds(array, {3, 2, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
