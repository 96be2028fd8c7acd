// Runs a kernel on the CPU, or the loop that stands for it. See block.hpp.
#pragma once

#include <cstddef>
#include <cstring>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/detail/backend/host_block.hpp>
#include <type_traits>
#include <utility>

#if defined(_OPENMP)
#include <omp.h>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline bool runs_cpu_loops() { return !imitates_gpu; }

inline std::size_t cpu_threads() {
#if defined(_OPENMP)
  return omp_get_max_threads();
#else
  return 1;
#endif
}

inline bool runs_on_one_core() { return runs_cpu_loops() && cpu_threads() == 1; }

template <class Kernel, class = void>
inline constexpr bool has_cpu_loop = false;
template <class Kernel>
inline constexpr bool
    has_cpu_loop<Kernel, std::void_t<decltype(cpu_loop(std::declval<const Kernel&>(),
                                                       std::declval<block<Kernel::lanes>>()))>> =
        true;

template <class Kernel, class = void>
inline constexpr bool has_block_per_thread = false;
template <class Kernel>
inline constexpr bool
    has_block_per_thread<Kernel, std::enable_if_t<Kernel::has_block_per_thread::value>> = true;

/// The kernel is a copy, so that the compiler knows that no store changes its arguments.
template <class Kernel>
void run_block(Kernel kernel, std::size_t index, std::size_t count) {
  typename block<Kernel::lanes>::fetch_list late_fetches;
  const block<Kernel::lanes> own(static_cast<unsigned>(index), static_cast<unsigned>(count),
                                 late_fetches);
  if constexpr (has_cpu_loop<Kernel>) {
    if (runs_cpu_loops()) {
      cpu_loop(kernel, own);
      return;
    }
  }
  typename Kernel::shared_storage shared;
  if (imitates_gpu) {
    std::memset(&shared, 0xcd, sizeof shared);
  }
  kernel(own, shared);
}

/// Fewer blocks take a few microseconds, too little to wake OpenMP's threads for. An estimate.
inline constexpr std::size_t host_parallel_blocks = 16;

/// The threads take the blocks in about so many runs.
inline constexpr std::size_t host_runs = 256;

template <class Kernel>
void launch(const call& /*caller*/, const Kernel& kernel, std::size_t block_count) {
  const std::size_t threads = block_count >= host_parallel_blocks ? cpu_threads() : 1;
  if (has_block_per_thread<Kernel> && runs_cpu_loops()) {
    block_count = lesser(block_count, threads);
  }
#if defined(_OPENMP)
  if (threads > 1) {
    // One column's blocks may take several times as long as another's, so none is dealt out early.
    const std::size_t run_blocks = block_count / host_runs + 1;
#pragma omp parallel for schedule(dynamic, run_blocks)
    for (std::size_t turn = 0; turn < block_count; ++turn) {
      run_block(kernel, scheduled(turn, block_count), block_count);
    }
    return;
  }
#endif
  for (std::size_t turn = 0; turn < block_count; ++turn) {
    run_block(kernel, scheduled(turn, block_count), block_count);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
