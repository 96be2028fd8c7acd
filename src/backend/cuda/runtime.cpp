#include "backend/runtime.hpp"

#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/held_views.hpp>
#include <lanewise/errors.hpp>
#include <lanewise/stream.hpp>
#include <stdexcept>

#include "backend/cuda/capture.hpp"
#include "backend/cuda/context.hpp"
#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// `cudaSetDevice` would not do. On the way back it makes a context for a thread that had none, and
// puts the primary one in place of the program's own.
device_scope::device_scope(const char* operation, const stream_on_device& where) {
  check(cudaGetDevice(&device_), operation, "cudaGetDevice");
  const driver_calls& calls = driver(operation);
  CUcontext handle = nullptr;
  check(calls.current_context(&handle), operation, "cuCtxGetCurrent");

  const bool names_device = where.device != any_device;
  const bool names_stream = !is_default(where.stream);
  if (handle == nullptr ? names_device || names_stream : names_device && where.device != device_) {
    if (names_stream) {
      check(calls.stream_context(where.stream, &handle), operation, "cuStreamGetCtx");
    } else {
      check(calls.retain_primary_context(&handle, where.device), operation, "starting a context");
      retained_device_ = where.device;
    }
    check(calls.push_context(handle), operation, "cuCtxPushCurrent");
    has_pushed_ = true;
    ignore(cudaGetDevice(&device_), "it worked a moment ago, and only reads the current context");
  }

  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  const cudaError_t status = cudaThreadExchangeStreamCaptureMode(&mode);
  if (status != cudaSuccess) {
    leave_context();
    check(status, operation, "starting a context");
  }
  capture_mode_before_ = mode;
}

device_scope::~device_scope() {
  auto mode = static_cast<cudaStreamCaptureMode>(capture_mode_before_);
  ignore(cudaThreadExchangeStreamCaptureMode(&mode), in_clean_up);
  leave_context();
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has found the driver already.
void device_scope::leave_context() const noexcept {
  if (has_pushed_) {
    ignore(driver("").pop_context(nullptr), in_clean_up);
  }
  if (retained_device_ != any_device) {
    ignore(driver("").release_primary_context(retained_device_), in_clean_up);
  }
}

std::optional<int> device_of(const call& caller, const void* pointer) {
  const char* const operation = caller.operation;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), operation, "cudaPointerGetAttributes");
  if (attributes.type == cudaMemoryTypeDevice) {
    return attributes.device;
  }
  if (attributes.devicePointer == pointer) {  // Managed or pinned.
    return any_device;
  }
  const device_scope scope(operation, {caller.stream});
  // Until a graph has run, CUDA takes its memory for the host's.
  if (cudaGraph_t graph = capture_of(operation, caller.stream).graph) {
    if (const std::optional<int> device = device_in_graph(operation, graph, pointer)) {
      return device;
    }
  }
  int reaches_pageable = 0;
  check(cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, scope.device()),
        operation, "cudaDeviceGetAttribute");
  return reaches_pageable != 0 ? std::optional(any_device) : std::nullopt;
}

bool is_open_to_host(const call& caller, const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), caller.operation,
        "cudaPointerGetAttributes");
  return attributes.type != cudaMemoryTypeDevice;
}

bool has_pending_error() noexcept { return cudaPeekAtLastError() != cudaSuccess; }

bool shares_managed_memory(const call& caller) {
  return context_of(caller).shares_managed_memory();
}

// The events are kept, since making one waits while any thread is in a copy of pageable memory.
void order_streams(const char* operation, stream_ref earlier, stream_ref later) {
  if (earlier == later || capture_of(operation, earlier).id != capture_of(operation, later).id) {
    return;
  }
  context& home = context_of({operation, earlier});
  cudaEvent_t event = home.events.take([&] { return home.make_event(operation); });
  cudaError_t status = cudaEventRecord(event, earlier);
  if (status == cudaSuccess) {
    status = cudaStreamWaitEvent(later, event);
  }
  home.events.put(event);
  check(status, operation, "ordering two streams");
}

void follow_operand(const call& caller, stream_ref operand) {
  const capture theirs = capture_of(caller.operation, operand);
  if (theirs.graph != nullptr && theirs.id != capture_of(caller.operation, caller.stream).id) {
    throw cuda_error(cudaErrorStreamCaptureIsolation,
                     message(caller.operation,
                             "cannot run outside the graph during graph capture of an operand's "
                             "stream; give the target a stream of that capture"));
  }
  order_streams(caller.operation, operand, caller.stream);
}

void follow_held_view(const call& caller, const stream_on_device& view, int device) {
  if (view.device != any_device && view.device != device) {
    fail<std::invalid_argument>(caller.operation, "the function holds a view of device ",
                                view.device, ", but runs on device ", device);
  }
  follow_operand(caller, view.stream);
}

void let_held_view_follow(const call& caller, stream_ref view) {
  order_streams(caller.operation, caller.stream, view);
}

void wait_for_host_access(const stream_on_device& where) {
  const call caller{"data", where.stream};
  const device_scope scope(caller.operation, where);
  if (!touches_capture(caller.stream)) {
    wait(caller);
    throw_for_skipped_calls(caller);
  }
}

void wait(const call& caller) {
  check(cudaStreamSynchronize(caller.stream), caller.operation, "cudaStreamSynchronize");
}

void start_transfer(const call& caller, void* destination, const void* source, std::size_t bytes) {
  check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, caller.stream),
        caller.operation, "cudaMemcpyAsync");
}

void transfer(const call& caller, void* destination, const void* source, std::size_t bytes) {
  // A copy of pageable memory would wait for the stream with a lock held that other threads need.
  wait(caller);
  start_transfer(caller, destination, source, bytes);
  wait(caller);
}

void stream_deleter::operator()(native_stream handle) const noexcept {
  ignore(cudaStreamDestroy(handle), in_clean_up);
}

}  // namespace detail

stream::stream() {
  cudaStream_t made = nullptr;
  detail::check(cudaStreamCreate(&made), "stream", "cudaStreamCreate");
  handle_.reset(made);
}

LANEWISE_END_NAMESPACE
