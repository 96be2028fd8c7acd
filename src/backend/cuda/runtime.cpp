#include "backend/runtime.hpp"

#include <cuda_runtime_api.h>

#include <lanewise/errors.hpp>

#include "backend/cuda/handles.hpp"
#include "fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void throw_cuda_failure(cudaError_t status, const char* operation, const char* step) {
  if (status == cudaErrorMemoryAllocation) {
    fail<out_of_memory>(operation, step, " ran out of memory");
  }
  const bool has_no_gpu = status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
                          status == cudaErrorStubLibrary;
  throw cuda_error(status, message(operation, step, " failed with ", cudaGetErrorName(status), " (",
                                   cudaGetErrorString(status), ")",
                                   has_no_gpu ? ". There is no usable GPU or driver; to run on the "
                                                "CPU, build with LANEWISE_BACKEND=host"
                                              : ""));
}

device_scope::device_scope(const char* operation, int device) : device_(device) {
  check(cudaGetDevice(&device_before_), operation, "cudaGetDevice");
  if (device_ == any_device) {
    device_ = device_before_;
  } else if (device_ != device_before_) {
    check(cudaSetDevice(device_), operation, "cudaSetDevice");
  }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  ignore(cudaThreadExchangeStreamCaptureMode(&mode));
  capture_mode_before_ = mode;
}

device_scope::~device_scope() {
  auto mode = static_cast<cudaStreamCaptureMode>(capture_mode_before_);
  ignore(cudaThreadExchangeStreamCaptureMode(&mode));
  if (device_ != device_before_) {
    ignore(cudaSetDevice(device_before_));
  }
}

std::optional<int> device_of(const char* operation, const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), operation, "cudaPointerGetAttributes");
  if (attributes.type == cudaMemoryTypeDevice) {
    return attributes.device;
  }
  if (attributes.devicePointer == pointer) {  // Managed or pinned.
    return any_device;
  }
  const device_scope scope(operation, any_device);
  int reaches_pageable = 0;
  check(cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, scope.device()),
        operation, "cudaDeviceGetAttribute");
  return reaches_pageable != 0 ? std::optional(any_device) : std::nullopt;
}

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

cudaError_t tie_to_graph(cudaGraph_t graph, void* held, cudaHostFn_t release) {
  cudaUserObject_t object = nullptr;
  cudaError_t status =
      cudaUserObjectCreate(&object, held, release, 1, cudaUserObjectNoDestructorSync);
  if (status != cudaSuccess) {
    release(held);
  } else {
    status = cudaGraphRetainUserObject(graph, object);
    ignore(cudaUserObjectRelease(object));
  }
  return status;
}

bool has_pending_error() noexcept { return cudaPeekAtLastError() != cudaSuccess; }

bool is_capturing(const call& caller) {
  return capture_of(caller.operation, caller.stream).graph != nullptr;
}

void require_no_capture(const call& caller, const char* reason) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(caller.stream, &status), caller.operation, "cudaStreamIsCapturing");
  if (status != cudaStreamCaptureStatusNone) {
    throw cuda_error(cudaErrorStreamCaptureUnsupported,
                     message(caller.operation, "cannot ", reason, " during graph capture"));
  }
}

void order_streams(const char* operation, stream_ref earlier, stream_ref later) {
  if (earlier == later || capture_of(operation, earlier).id != capture_of(operation, later).id) {
    return;
  }
  const unique_event event = make_event(operation);
  check(cudaEventRecord(event.get(), earlier), operation, "cudaEventRecord");
  check(cudaStreamWaitEvent(later, event.get()), operation, "cudaStreamWaitEvent");
}

void wait(const call& caller) {
  check(cudaStreamSynchronize(caller.stream), caller.operation, "cudaStreamSynchronize");
}

void transfer(const call& caller, void* destination, const void* source, std::size_t bytes) {
  check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, caller.stream),
        caller.operation, "cudaMemcpyAsync");
  wait(caller);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
