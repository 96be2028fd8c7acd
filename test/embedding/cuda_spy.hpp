// The linker sends some of the library's CUDA calls through cuda_spy.cpp, which counts or alters
// them.
#pragma once

#include <atomic>

namespace embedding {

struct cuda_spy {
  std::atomic<long> allocator_calls{0};  ///< `cudaMalloc`, `cudaFree`, and their pinned twins.
  std::atomic<long> pinned_blocks{0};
  std::atomic<bool> refuses_launches{false};  ///< As if loading the kernel ran out of memory.
  std::atomic<bool> drops_stream_order{false};
};

inline cuda_spy spy;

}  // namespace embedding
