// Turns the status of a CUDA call into an exception.
#pragma once

#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

[[noreturn]] void throw_cuda_failure(cudaError_t status, const char* operation, const char* step);

/// Looks at `status` alone, so that an error the user left pending is neither seen nor cleared.
/// Inline, because the caller's copy of the CUDA runtime may not be the library's.
inline void check(cudaError_t status, const char* operation, const char* step) {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // The exception reports it.
    throw_cuda_failure(status, operation, step);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
