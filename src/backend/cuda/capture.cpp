#include "backend/cuda/capture.hpp"

#include <cstdint>
#include <lanewise/detail/backend/keep_loaded.hpp>
#include <lanewise/errors.hpp>
#include <utility>
#include <vector>

#include "backend/cuda/driver.hpp"
#include "backend/fail.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

capture capture_of(const char* operation, cudaStream_t stream) {
  // The legacy stream cannot be captured, and asking about it fails while a blocking stream is.
  if (stream == cudaStreamLegacy) {
    return {};
  }
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  capture found;
  check(cudaStreamGetCaptureInfo(stream, &status, &found.id, &found.graph), operation,
        "cudaStreamGetCaptureInfo");
  if (status == cudaStreamCaptureStatusInvalidated) {
    throw_cuda_failure(cudaErrorStreamCaptureInvalidated, operation, "graph capture");
  }
  return status == cudaStreamCaptureStatusActive ? found : capture{};
}

bool touches_capture(cudaStream_t stream) noexcept {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t answer = cudaStreamIsCapturing(stream, &status);
  ignore(answer, "the legacy stream fails so while a blocking stream is being captured");
  return status != cudaStreamCaptureStatusNone || answer == cudaErrorStreamCaptureImplicit;
}

cudaGraph_t active_graph(cudaStream_t stream) noexcept {
  try {
    return capture_of("", stream).graph;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void keep_with_graph(const char* operation, cudaGraph_t graph, std::shared_ptr<void> kept) {
  [[maybe_unused]] static const bool stays = keep_loaded(&stays);  // A graph may outlive a plug-in.
  using share = std::shared_ptr<void>;
  auto held = std::make_unique<share>(std::move(kept));
  const auto let_go = [](void* own) { delete static_cast<share*>(own); };
  cudaUserObject_t object = nullptr;
  check(cudaUserObjectCreate(&object, held.get(), let_go, 1, cudaUserObjectNoDestructorSync),
        operation, "cudaUserObjectCreate");
  static_cast<void>(held.release());  // NOLINT(bugprone-unused-return-value): the object has it.
  const cudaError_t status = cudaGraphRetainUserObject(graph, object);
  ignore(cudaUserObjectRelease(object), in_clean_up);
  check(status, operation, "cudaGraphRetainUserObject");
}

std::optional<int> device_in_graph(const char* operation, cudaGraph_t graph, const void* pointer) {
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), operation, "cudaGraphGetNodes");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) {
    check(cudaGraphGetNodes(graph, nodes.data(), &count), operation, "cudaGraphGetNodes");
  }
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type), operation, "cudaGraphNodeGetType");
    if (type == cudaGraphNodeTypeMemAlloc) {
      cudaMemAllocNodeParams memory{};
      check(cudaGraphMemAllocNodeGetParams(node, &memory), operation, "reading a memory node");
      const std::uintptr_t offset =
          reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(memory.dptr);
      if (offset < memory.bytesize) {
        return memory.poolProps.location.id;
      }
    }
  }
  return std::nullopt;
}

bool is_capturing(const call& caller) {
  if (caller.stream == cudaStreamLegacy) {
    return false;
  }
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(caller.stream, &status), caller.operation, "cudaStreamIsCapturing");
  return status != cudaStreamCaptureStatusNone;
}

void require_no_capture(const call& caller, const char* reason) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(caller.stream, &status), caller.operation, "cudaStreamIsCapturing");
  if (status != cudaStreamCaptureStatusNone) {
    throw cuda_error(cudaErrorStreamCaptureUnsupported,
                     message(caller.operation, "cannot ", reason, " during graph capture"));
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
