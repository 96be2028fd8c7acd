// Shares work among OpenMP's threads. Each starts on the part that a static loop would give it,
// which its caches may still hold from the last call, or from the user's own loop. A dynamic loop
// forgets that, and takes twice as long on arrays that fit them.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/backend/bytes.hpp>
#include <utility>

#if defined(_OPENMP)
#include <omp.h>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline std::size_t cpu_threads() {
#if defined(_OPENMP)
  return omp_get_max_threads();
#else
  return 1;
#endif
}

inline bool is_in_parallel() {
#if defined(_OPENMP)
  return omp_in_parallel() != 0;
#else
  return false;
#endif
}

/// Calls `work(part)` for each part below `count`, side by side.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
#if defined(_OPENMP)
  if (count > 1) {
#pragma omp parallel for schedule(static)
    for (std::size_t part = 0; part < count; ++part) {
      work(part);
    }
    return;
  }
#endif
  for (std::size_t part = 0; part < count; ++part) {
    work(part);
  }
}

/// The same on `threads` threads, where one that has done its own parts takes those that others
/// have not reached. That gains a tenth on large arrays, and costs 3 microseconds on 16 cores.
template <class Work>
void in_parallel_with_help(std::size_t count, std::size_t threads, const Work& work) {
  struct alignas(cpu_line_bytes) share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };
  std::array<share, 64> shares;  // Further threads share with their neighbours.
  const std::size_t share_count = lesser(threads, shares.size());
  for (std::size_t i = 0; i < share_count; ++i) {
    shares[i].next.store(count * i / share_count, std::memory_order_relaxed);
    shares[i].end = count * (i + 1) / share_count;
  }

  in_parallel(threads, [&](std::size_t thread) {
    for (std::size_t i = 0; i < share_count; ++i) {
      auto& [next, end] = shares[(thread * share_count / threads + i) % share_count];
      while (next < end) {  // Only reads a share that is done.
        if (const std::size_t part = next++; part < end) {
          work(part);
        }
      }
    }
  });
}

/// Has the threads that are idle, or become so, help with `work(first, end)`, a piece at a time.
template <class Work>
[[gnu::noinline]] void with_idle_threads(std::size_t first, std::size_t end, Work work) {
  constexpr std::size_t turns_per_thread = 64;
  const std::size_t grain = cuda::ceil_div(end - first, turns_per_thread * cpu_threads());
  std::atomic<std::size_t> next{first};
  const auto take_turns = [&] {
    for (std::size_t own = 0; (own = next.fetch_add(grain)) < end;) {
      work(own, lesser(own + grain, end));
    }
  };
  const std::size_t helpers = lesser(cpu_threads(), cuda::ceil_div(end - first, grain));
#if defined(_OPENMP)
  if (is_in_parallel()) {  // A thread that has done its own part takes tasks while it waits.
#pragma omp taskloop grainsize(1) shared(take_turns)
    for (std::size_t helper = 0; helper < helpers; ++helper) {
      take_turns();
    }
    return;
  }
#endif
  in_parallel(helpers, [&](std::size_t /*helper*/) { take_turns(); });
}

/// Calls `alone(first, end)` for pieces of a range whose cost only a user's function knows, and
/// watches the clock between them. Once one is slow, the rest goes to `shared(first,
/// end)` instead, on several threads at once. The launch is made of `range_count` such ranges.
template <class Alone, class Shared>
LANEWISE_DEVICE_INLINE void share_if_slow(std::size_t first, std::size_t end,
                                          std::size_t range_count, const Alone& alone,
                                          const Shared& shared) {
  using clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds slow_piece(10);  // Waking the threads takes a few.
  constexpr std::chrono::nanoseconds slow_row(25);     // Quicker ones cannot be very uneven.
  constexpr std::size_t looks_per_thread = 12;         // Each takes some 25 ns.
  const std::size_t threads = cpu_threads();

  // The pieces grow from one row. Among many ranges, each gets only one short look.
  const std::size_t looks = looks_per_thread * (is_in_parallel() ? threads : 1) / range_count;
  const std::size_t longest = cuda::ceil_div(end - first, std::max<std::size_t>(looks, 1));
  const std::size_t growth = looks > 1 ? 8 : 64;
  std::size_t piece = threads == 1 ? end - first
                      : looks > 1  ? 1
                                   : cuda::ceil_div(end - first, growth);
  for (auto before = threads > 1 ? clock::now() : clock::time_point(); first < end;
       piece = std::min({growth * piece, longest, end - first})) {
    alone(first, first + piece);
    first += piece;
    if (first < end) {
      const auto now = clock::now();
      const auto taken = now - std::exchange(before, now);
      if (taken > slow_piece && taken > slow_row * piece) {
        with_idle_threads(std::exchange(first, end), end, shared);
      }
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
