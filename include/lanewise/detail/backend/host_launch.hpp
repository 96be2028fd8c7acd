// Runs a kernel on the CPU, or the loop that stands for it. See block.hpp.
#pragma once

#include <cstddef>
#include <cstring>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/detail/backend/host_block.hpp>
#include <lanewise/detail/backend/host_threads.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline bool runs_cpu_loops() { return !imitates_gpu; }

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

template <class Kernel, class = void>
inline constexpr bool has_block_per_run = false;
template <class Kernel>
inline constexpr bool
    has_block_per_run<Kernel, std::enable_if_t<Kernel::has_block_per_run::value>> = true;

/// Those from `first` to `end`, of `count`. The kernel is a copy, so that the compiler knows that
/// no store changes its arguments.
template <class Kernel>
void run_blocks(Kernel kernel, std::size_t first, std::size_t end, std::size_t count) {
  typename block<Kernel::lanes>::fetch_list late_fetches;
  for (std::size_t turn = first; turn < end; ++turn) {
    const block<Kernel::lanes> own(static_cast<unsigned>(scheduled(turn, count)),
                                   static_cast<unsigned>(count), late_fetches);
    if constexpr (has_cpu_loop<Kernel>) {
      if (runs_cpu_loops()) {
        cpu_loop(kernel, own);
        continue;
      }
    }
    typename Kernel::shared_storage shared;
    if (imitates_gpu) {
      std::memset(&shared, 0xcd, sizeof shared);
    }
    kernel(own, shared);
  }
}

/// Fewer blocks take a few microseconds, too little to wake OpenMP's threads for. An estimate.
inline constexpr std::size_t host_parallel_blocks = 8;

/// A thread with more blocks than this has them in so many runs, which others can take off it.
inline constexpr std::size_t host_lone_blocks = 128;
inline constexpr std::size_t host_runs_per_thread = 16;

template <class Kernel>
void launch(const call& /*caller*/, const Kernel& kernel, std::size_t block_count) {
  const std::size_t threads = block_count >= host_parallel_blocks ? cpu_threads() : 1;
  const bool wants_one_each = has_block_per_thread<Kernel> && runs_cpu_loops();
  const bool needs_help =
      threads > 1 && block_count > threads * host_lone_blocks && !wants_one_each;
  const std::size_t runs =
      needs_help ? threads * host_runs_per_thread : lesser(threads, block_count);
  if (wants_one_each || (has_block_per_run<Kernel> && runs_cpu_loops())) {
    block_count = runs;
  }

  const auto do_run = [&](std::size_t run) {
    run_blocks(kernel, block_count * run / runs, block_count * (run + 1) / runs, block_count);
  };
  if (needs_help) {
    in_parallel_with_help(runs, threads, do_run);
  } else {
    in_parallel(runs, do_run);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
