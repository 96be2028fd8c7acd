// Thrust's device system, as the back end chooses it: CUDA, or else OpenMP or plain C++.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/errors.hpp>
#include <lanewise/stream_ref.hpp>
#include <type_traits>

#if !defined(LANEWISE_BACKEND_HOST)
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#endif

// A constant that kernels can use too.
#if defined(__CUDA_ARCH__)
#define LANEWISE_GLOBAL_CONSTANT [[maybe_unused]] static __device__ constexpr
#else
#define LANEWISE_GLOBAL_CONSTANT inline constexpr
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Test it with a plain `if`: the GPU's compiler must see both branches, to build their kernels.
#if defined(__CUDA_ARCH__)
inline constexpr bool in_kernel = true;
#else
inline constexpr bool in_kernel = false;
#endif

/// Only where this is true is Thrust's sequential form compiled for device iterators. A template,
/// so that `if constexpr` can tell.
template <class>
constexpr bool may_be_in_kernel = in_kernel;

/// Whether a policy, or an iterator's system, runs where lanewise's kernels do.
template <class Policy>
constexpr bool is_device_policy =
    std::is_base_of_v<thrust::system::__THRUST_DEVICE_SYSTEM_NAMESPACE::execution_policy<Policy>,
                      Policy>;

#if defined(LANEWISE_BACKEND_HOST)

template <class Policy>
constexpr bool runs_on_gpu = false;

template <class Policy>
stream_ref stream_of(Policy& /*policy*/) {
  return {};
}

template <class Policy>
void wait_for_policy(Policy& /*policy*/) {}

template <class Policy>
bool may_wait(Policy& /*policy*/) {
  return true;
}

template <class Allocator>
auto nosync_policy(const Allocator& allocator, stream_ref /*stream*/) {
  return thrust::device(allocator);
}

[[noreturn]] inline void throw_as_thrust(const cuda_error& error) { throw error; }

#else

template <class Policy>
constexpr bool runs_on_gpu = is_device_policy<Policy>;

template <class Policy>
stream_ref stream_of(Policy& policy) {
  return thrust::cuda_cub::stream(policy);
}

template <class Policy>
void wait_for_policy(Policy& policy) {
  thrust::cuda_cub::throw_on_error(thrust::cuda_cub::synchronize(policy),
                                   "lanewise: failed to synchronize");
}

/// False for `par_nosync` and its like.
template <class Policy>
bool may_wait(Policy& policy) {
  return thrust::cuda_cub::must_perform_optional_synchronization(policy);
}

template <class Allocator>
auto nosync_policy(const Allocator& allocator, stream_ref stream) {
  return thrust::cuda::par_nosync(allocator).on(stream.get());
}

[[noreturn]] inline void throw_as_thrust(const cuda_error& error) {
  throw thrust::system_error(error.code(), thrust::cuda_category(), error.what());
}

#endif

/// Whether this file can hand a call to Thrust's kernels.
template <class Policy>
constexpr bool has_thrusts_kernels = runs_on_gpu<Policy> && LANEWISE_COMPILES_KERNELS != 0;

template <class Policy>
void wait_unless_nosync(Policy& policy) {
  if (may_wait(policy)) {
    wait_for_policy(policy);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
