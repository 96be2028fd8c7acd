// Work that is done again and again: on a GPU, as one graph.
#pragma once

#include <functional>
#include <lanewise/lanewise.hpp>
#include <memory>

namespace plasma {

#if defined(LANEWISE_BACKEND_HOST)

inline std::function<void()> recorded(lanewise::stream_ref /*stream*/, std::function<void()> work) {
  return work;
}

#else

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw lanewise::cuda_error(status, cudaGetErrorString(status));
  }
}

/// Captures what `work` does on `stream`, and returns a function that replays it.
inline std::function<void()> recorded(lanewise::stream_ref stream,
                                      const std::function<void()>& work) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t made = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&made, graph));
  check(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> instance(made, cudaGraphExecDestroy);
  return [=] { check(cudaGraphLaunch(instance.get(), stream)); };
}

#endif

}  // namespace plasma
