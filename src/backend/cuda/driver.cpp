#include "backend/cuda/driver.hpp"

#include <lanewise/errors.hpp>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

driver_calls look_up_all(const char* operation) {
  constexpr unsigned oldest_with_all = 12000;
  const auto look_up = [&](auto& function, const char* name) {
    check(cudaGetDriverEntryPointByVersion(name, reinterpret_cast<void**>(&function),
                                           oldest_with_all, cudaEnableLegacyStream),
          operation, name);
  };
  driver_calls calls{};
  look_up(calls.current_context, "cuCtxGetCurrent");
  look_up(calls.context_id, "cuCtxGetId");
  look_up(calls.push_context, "cuCtxPushCurrent");
  look_up(calls.pop_context, "cuCtxPopCurrent");
  look_up(calls.retain_primary_context, "cuDevicePrimaryCtxRetain");
  look_up(calls.release_primary_context, "cuDevicePrimaryCtxRelease");
  look_up(calls.stream_context, "cuStreamGetCtx");
  look_up(calls.pointer_attribute, "cuPointerGetAttribute");
  look_up(calls.allocate_from_pool, "cuMemAllocFromPoolAsync");
  look_up(calls.trim_pool, "cuMemPoolTrimTo");
  look_up(calls.pool_attribute, "cuMemPoolGetAttribute");
  look_up(calls.destroy_pool, "cuMemPoolDestroy");
  look_up(calls.free, "cuMemFree");
  return calls;
}

}  // namespace

const driver_calls& driver(const char* operation) {
  static const driver_calls calls = look_up_all(operation);
  return calls;
}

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

}  // namespace detail
LANEWISE_END_NAMESPACE
