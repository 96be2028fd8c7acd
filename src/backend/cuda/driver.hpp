// The few calls of CUDA's driver that its runtime has no twin for. The runtime looks them up, so a
// program need not link the driver, and still starts on a machine that has none.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/cuda_check.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct driver_calls {
  decltype(&cuCtxGetCurrent) current_context;
  decltype(&cuCtxGetId) context_id;
  decltype(&cuCtxPushCurrent) push_context;
  decltype(&cuCtxPopCurrent) pop_context;
  decltype(&cuDevicePrimaryCtxRetain) retain_primary_context;
  decltype(&cuDevicePrimaryCtxRelease) release_primary_context;
  decltype(&cuStreamGetCtx) stream_context;
  decltype(&cuPointerGetAttribute) pointer_attribute;
  decltype(&cuMemAllocFromPoolAsync) allocate_from_pool;
  decltype(&cuMemPoolTrimTo) trim_pool;
  decltype(&cuMemPoolGetAttribute) pool_attribute;
  decltype(&cuMemPoolDestroy) destroy_pool;
  decltype(&cuMemFree) free;
};

/// Throws `cuda_error` if there is no driver.
const driver_calls& driver(const char* operation);

/// The runtime gives its errors the driver's numbers.
inline void check(CUresult status, const char* operation, const char* step) {
  if (status != CUDA_SUCCESS) {
    throw_cuda_failure(static_cast<cudaError_t>(status), operation, step);
  }
}

/// Drops a status, and keeps it from becoming the user's pending error. The caller says why.
inline void ignore(cudaError_t status, const char* /*reason*/) noexcept {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
  }
}

inline void ignore(CUresult /*status*/, const char* /*reason*/) noexcept {}

/// The usual reason.
inline constexpr const char* in_clean_up =
    "clean-up cannot throw, and fails only once the context is lost or CUDA is shutting down";

/// Whether it stands for a stream of whichever context is current.
inline bool is_default(cudaStream_t stream) {
  return stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

/// Makes a context current while it lives.
class context_scope {
 public:
  context_scope(const char* operation, CUcontext handle) : calls_(driver(operation)) {
    check(calls_.push_context(handle), operation, "cuCtxPushCurrent");
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() { ignore(calls_.pop_context(nullptr), in_clean_up); }

 private:
  const driver_calls& calls_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
