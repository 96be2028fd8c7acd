// The linker sends some of the library's CUDA calls through cuda_spy.cpp, which counts or alters
// them.
#pragma once

#include <atomic>
#include <climits>

namespace guarantees {

struct cuda_spy {
  std::atomic<long> allocator_calls{0};  ///< `cudaMalloc`, `cudaFree`, and their pinned twins.
  std::atomic<long> pinned_blocks{0};
  std::atomic<long> stream_waits{0};
  std::atomic<long> event_queries{0};

  /// So many launches go through, and later ones fail as if loading the kernel ran out of memory.
  std::atomic<long> launches_left{LONG_MAX};
  std::atomic<bool> hides_managed_sharing{false};
  std::atomic<bool> drops_stream_order{false};
};

inline cuda_spy spy;

}  // namespace guarantees
