// What the library needs to know of a graph that is being captured.
#pragma once

#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/config.hpp>
#include <memory>
#include <optional>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The capture that a stream is part of.
struct capture {
  cudaGraph_t graph = nullptr;  ///< Null if there is none.
  unsigned long long id = 0;
};

/// Throws `cuda_error` if the capture has been spoilt.
capture capture_of(const char* operation, cudaStream_t stream);

/// Whether work on it would join a capture or spoil one, as that on the legacy stream does while a
/// blocking stream is being captured.
bool touches_capture(cudaStream_t stream) noexcept;

/// Its graph, or null if it has none, or the capture has been spoilt.
cudaGraph_t active_graph(cudaStream_t stream) noexcept;

/// Holds `kept` until the graph, its clones and their instances are gone. Its deleter must make no
/// CUDA call. Unlike a memory node, this leaves the graph free to be cloned and updated.
void keep_with_graph(const char* operation, cudaGraph_t graph, std::shared_ptr<void> kept);

/// The device of the graph's memory node that `pointer` lies in, if there is one.
std::optional<int> device_in_graph(const char* operation, cudaGraph_t graph, const void* pointer);

}  // namespace detail
LANEWISE_END_NAMESPACE
