// A captured graph, used as demandingly as a program might.
#pragma once

#include <cuda_runtime_api.h>

#include <boost/test/unit_test.hpp>
#include <functional>
#include <vector>

namespace support {

/// CUDA lists the edges without their data only if none has any.
inline bool has_plain_edges(cudaGraph_t captured) {
  std::size_t count = 0;
  cudaGraphGetNodes(captured, nullptr, &count);
  count = 4 * count + 1;
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
#if CUDART_VERSION >= 13000
  return cudaGraphGetEdges(captured, from.data(), to.data(), nullptr, &count) == cudaSuccess;
#else
  return cudaGraphGetEdges(captured, from.data(), to.data(), &count) == cudaSuccess;
#endif
}

/// lanewise's kernels leave plain edges. Those of newer Thrust may start before the last has ended.
enum class edges : unsigned char { plain, any };

/// An instance of a clone, which outlives the graph that was captured.
class graph {
 public:
  graph(cudaStream_t stream, const std::function<void()>& work, edges allowed = edges::plain)
      : allowed_(allowed) {
    cudaGraph_t clone = capture(stream, work);
    BOOST_TEST_REQUIRE(cudaGraphInstantiate(&instance_, clone) == cudaSuccess);
    cudaGraphDestroy(clone);
  }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  ~graph() { cudaGraphExecDestroy(instance_); }

  /// Whether it could take the parameters of `work`, which needs the same nodes.
  [[nodiscard]] bool update(cudaStream_t stream, const std::function<void()>& work) const {
    cudaGraph_t clone = capture(stream, work);
    cudaGraphExecUpdateResultInfo details{};
    const cudaError_t status = cudaGraphExecUpdate(instance_, clone, &details);
    cudaGraphDestroy(clone);
    return status == cudaSuccess;
  }

  void replay(cudaStream_t stream) const {
    BOOST_TEST_REQUIRE(cudaGraphLaunch(instance_, stream) == cudaSuccess);
  }

 private:
  cudaGraph_t capture(cudaStream_t stream, const std::function<void()>& work) const {
    BOOST_TEST_REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    work();
    cudaGraph_t captured = nullptr;
    BOOST_TEST_REQUIRE(cudaStreamEndCapture(stream, &captured) == cudaSuccess);
    BOOST_TEST((allowed_ == edges::any || has_plain_edges(captured)));
    cudaGraph_t clone = nullptr;
    BOOST_TEST_REQUIRE(cudaGraphClone(&clone, captured) == cudaSuccess);
    cudaGraphDestroy(captured);
    return clone;
  }

  edges allowed_;
  cudaGraphExec_t instance_ = nullptr;
};

}  // namespace support
