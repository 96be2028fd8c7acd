// Starts a kernel on the GPU. See block.hpp.
//
// From sm_90 on, a kernel may start before the one ahead of it has wound up, which saves one or two
// microseconds a launch. It touches no memory until that kernel is complete, so the stream's order
// holds as ever. Ours never let the next one start while they still run: its blocks would crowd
// onto the multiprocessors that are free, which loses up to 40% on arrays that fit the L2 cache.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/detail/backend/cuda_block.hpp>
#include <lanewise/detail/backend/cuda_check.hpp>
#include <lanewise/detail/backend/held_views.hpp>
#include <type_traits>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Whether `launch` takes a kernel's `cpu_loop`.
constexpr bool runs_cpu_loops() { return false; }
constexpr bool runs_on_one_core() { return false; }

// Only the large cards hold so many threads that their registers run short. A function that is
// compiled separately could not be held to fewer.
#if defined(__CUDA_ARCH__) && !defined(__CUDACC_RDC__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ / 100 == 10)
inline constexpr int threads_to_fit = 2048;
#else
inline constexpr int threads_to_fit = 0;
#endif

/// The blocks that must fit on a multiprocessor, or 0 to leave the registers to the compiler.
template <class Kernel, class = void>
constexpr int resident_blocks = Kernel::is_light ? threads_to_fit / Kernel::lanes : 0;
template <class Kernel>
constexpr int resident_blocks<Kernel, std::void_t<decltype(Kernel::registers)>> =
    Kernel::is_light ? threads_to_fit * 32 / Kernel::registers / Kernel::lanes : 0;

// Static, or two shared libraries built for different GPUs would register one symbol twice.
template <class Kernel>
static __global__ void __launch_bounds__(threads_for<Kernel::lanes>, resident_blocks<Kernel>)
    run_kernel(const __grid_constant__ Kernel kernel) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  __shared__ typename Kernel::shared_storage shared;
  kernel(block<Kernel::lanes>(blockIdx.x, gridDim.x), shared);
}

/// Whether the code that this device runs waits by itself. A new card may be running older code.
/// The answer holds no handle, and is the same in each of a device's contexts.
template <class Kernel>
static bool waits_by_itself(const call& caller, int device) {
  constexpr int device_limit = 64;
  static std::atomic<int> versions[device_limit];
  if (device >= device_limit) {
    return false;
  }
  if (versions[device] == 0) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(&run_kernel<Kernel>)),
          caller.operation, "loading a kernel");
    versions[device] = attributes.ptxVersion;
  }
  return versions[device] >= 90;
}

inline bool is_outside_capture(const call& caller) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (caller.stream != cudaStreamLegacy) {
    check(cudaStreamIsCapturing(caller.stream, &status), caller.operation, "cudaStreamIsCapturing");
  }
  return status == cudaStreamCaptureStatusNone;
}

template <class Kernel>
void start_kernel(const call& caller, const Kernel& kernel, std::size_t block_count, int device) {
  cudaLaunchAttribute early_start{};
  early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early_start.val.programmaticStreamSerializationAllowed = 1;

  cudaLaunchConfig_t config{};
  // A count past the grid's limit stays past it, so that CUDA refuses the launch.
  config.gridDim = static_cast<unsigned>(lesser<std::size_t>(block_count, UINT32_MAX));
  config.blockDim = threads_for<Kernel::lanes>;
  config.stream = caller.stream;
  config.attrs = &early_start;
  // A graph keeps plain edges, since code that inspects it may not know the other kind.
  config.numAttrs = waits_by_itself<Kernel>(caller, device) && is_outside_capture(caller) ? 1 : 0;

  void* arguments[] = {const_cast<Kernel*>(&kernel)};
  check(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(&run_kernel<Kernel>), arguments),
        caller.operation, "cudaLaunchKernel");
}

/// Starts `kernel` on the call's stream, in order with the streams of the views that a user's
/// function in it holds, and returns at once.
template <class Kernel>
void launch(const call& caller, const Kernel& kernel, std::size_t block_count) {
  int device = 0;
  check(cudaGetDevice(&device), caller.operation, "cudaGetDevice");
  if constexpr (std::is_trivially_copy_constructible_v<Kernel>) {  // Then it holds none.
    start_kernel(caller, kernel, block_count, device);
  } else {
    const std::vector<stream_on_device> others = foreign_views_in(kernel, {caller.stream, device});
    for (const stream_on_device& view : others) {
      follow_held_view(caller, view, device);
    }
    start_kernel(caller, kernel, block_count, device);
    for (const stream_on_device& view : others) {
      let_held_view_follow(caller, view.stream);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
