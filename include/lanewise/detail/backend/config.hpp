// What differs between the back ends, and between the compilers, as macros and constants.
#pragma once

#include <cstddef>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "lanewise: this GPU architecture is too old; name your card's, such as with -arch=sm_75."
#endif

#if defined(LANEWISE_BACKEND_HOST)
#define LANEWISE_BACKEND_NAMESPACE host_backend
#else
#include <cuda_runtime_api.h>
#define LANEWISE_BACKEND_NAMESPACE cuda_backend
#endif

// The back end is part of every symbol, so that a program which mixes the two fails to link.
//
// Kernels count lanes in `int`, which a GPU does fastest, and add them to unsigned 64-bit rows.
// That changes no value, so a user's `-Wsign-conversion` stays out. Warnings of narrowing stay on.
// clang-format off
#define LANEWISE_BEGIN_NAMESPACE                          \
  _Pragma("GCC diagnostic push")                          \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
  namespace lanewise {                                    \
  inline namespace LANEWISE_BACKEND_NAMESPACE {
#define LANEWISE_END_NAMESPACE }} _Pragma("GCC diagnostic pop")
// clang-format on

#if defined(__CUDACC__) && !defined(LANEWISE_BACKEND_HOST)
/// Marks a function of yours that lanewise calls, on either back end.
#define LANEWISE_HOST_DEVICE __host__ __device__
/// The same for one that the host never calls. A lambda with init-captures needs this one.
#define LANEWISE_DEVICE __device__
// A part of one of the library's kernels.
#define LANEWISE_DEVICE_INLINE __device__ __forceinline__
#else
#define LANEWISE_HOST_DEVICE
#define LANEWISE_DEVICE
#define LANEWISE_DEVICE_INLINE __attribute__((always_inline)) inline
#endif

// Whether this file's compiler can build a kernel.
#if defined(LANEWISE_BACKEND_HOST) || defined(__CUDACC__)
#define LANEWISE_COMPILES_KERNELS 1
#else
#define LANEWISE_COMPILES_KERNELS 0
#endif

// The statement exists only in the host's copy of a LANEWISE_HOST_DEVICE function.
#if defined(__CUDA_ARCH__)
#define LANEWISE_ON_HOST(...)
#else
#define LANEWISE_ON_HOST(...) __VA_ARGS__
#endif

// Lets the next LANEWISE_HOST_DEVICE template call functions that exist on only one side.
#if defined(__NVCC__)
#define LANEWISE_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define LANEWISE_CALLS_EITHER_SIDE
#endif

// On the GPU: unroll the next loop, so that the arrays which it indexes stay in registers; or keep
// a rare loop from being unrolled, which would cost the whole kernel registers.
#if defined(__CUDA_ARCH__)
#define LANEWISE_UNROLL _Pragma("unroll")
#define LANEWISE_NO_UNROLL _Pragma("unroll 1")
#else
#define LANEWISE_UNROLL
#define LANEWISE_NO_UNROLL
#endif

// On a CPU: unroll a loop whose body is a few instructions; or keep one whole, so that the compiler
// turns it into vectors.
#if defined(__CUDACC__)
#define LANEWISE_UNROLL_ON_CPU
#define LANEWISE_NO_UNROLL_ON_CPU
#else
#define LANEWISE_UNROLL_ON_CPU _Pragma("GCC unroll 8")
#define LANEWISE_NO_UNROLL_ON_CPU _Pragma("GCC unroll 1")
#endif

// CUDA's own tags, declared here so that the host back end needs none of its headers.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct CUstream_st;
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `cudaStream_t`. The host back end carries it along and runs every call at once.
using native_stream = CUstream_st*;

#if defined(LANEWISE_BACKEND_HOST)
using native_error = int;
#else
using native_error = cudaError_t;
#endif

/// Whether the compiler has been told that it may regroup floating-point sums.
#if (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)) && !defined(__CUDA_ARCH__)
constexpr bool may_regroup_sums = true;
#else
constexpr bool may_regroup_sums = false;
#endif

/// Whether this is the GPU's copy of the code.
#if defined(__CUDA_ARCH__)
constexpr bool is_on_gpu = true;
#else
constexpr bool is_on_gpu = false;
#endif

/// Whether kernels can compute in `long double`.
#if defined(LANEWISE_BACKEND_HOST)
inline constexpr bool has_long_double = true;
#else
inline constexpr bool has_long_double = false;
#endif

/// Whether a call may return before its work is done.
#if defined(LANEWISE_BACKEND_HOST)
inline constexpr bool has_streams = false;
#else
inline constexpr bool has_streams = true;
#endif

/// Whether the host can see what a function returns. nvcc hides that for a lambda that is marked
/// only `__device__` and does not name the type.
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
template <class Function>
constexpr bool shows_result_type =
    !__nv_is_extended_device_lambda_closure_type(Function) ||
    __nv_is_extended_device_lambda_with_preserved_return_type(Function);
#else
template <class Function>
constexpr bool shows_result_type = true;
#endif

/// A multiprocessor's clock, which wraps. On the host it is zero.
LANEWISE_HOST_DEVICE inline unsigned gpu_cycles() noexcept {
  unsigned cycles = 0;  // NOLINT(misc-const-correctness): the instruction writes it.
#if defined(__CUDA_ARCH__)
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
#endif
  return cycles;
}

/// A thread's number among all those of its launch, whatever the launch's dimensions.
struct thread_place {
  std::size_t number = 0;
  std::size_t count = 1;
};

LANEWISE_HOST_DEVICE inline thread_place own_thread() noexcept {
#if defined(__CUDA_ARCH__)
  const unsigned lanes = blockDim.x * blockDim.y * blockDim.z;
  const unsigned lane = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const std::size_t block =
      std::size_t{blockIdx.z * gridDim.y + blockIdx.y} * gridDim.x + blockIdx.x;
  return {block * lanes + lane, std::size_t{gridDim.z * gridDim.y} * gridDim.x * lanes};
#else
  return {};
#endif
}

}  // namespace detail
LANEWISE_END_NAMESPACE
