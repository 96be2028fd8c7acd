// Built with `--default-stream per-thread`. The drop-ins then use the thread's stream, as Thrust
// does, and the containers keep the legacy one.
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  lanewise::device_array<int> numbers{1, 2, 3};

  // Only work on the captured stream becomes a node.
  cudaGraph_t graph = nullptr;
  std::size_t node_count = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  lanewise::reverse(thrust::cuda::par_nosync, numbers.begin(), numbers.end());
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphGetNodes(graph, nullptr, &node_count);
  cudaGraphDestroy(graph);

  lanewise::reverse(numbers.begin(), numbers.end());
  const bool right = node_count == 1 && numbers.stream() == cudaStreamLegacy && numbers.get(0) == 3;
  return right ? 0 : 1;
}
