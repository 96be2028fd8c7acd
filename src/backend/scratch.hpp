// The memory that a call borrows while it works, as each back end provides it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/memory_resource.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// More scratch than this is borrowed from the default resource.
inline constexpr std::size_t largest_kept_bytes = std::size_t{256} << 10;

struct scratch_slot;
template <class Item>
class spares;

/// Device memory for launches on the call's stream, which no other stream uses until they have
/// finished. During graph capture it goes on to belong to the graph, and adds no node to it.
class scratch_lease {
 public:
  /// Holds nothing yet.
  explicit scratch_lease(const call& caller) noexcept : caller_(caller) {}
  scratch_lease(const scratch_lease&) = delete;
  scratch_lease& operator=(const scratch_lease&) = delete;
  ~scratch_lease() { release(); }

  /// Scratch with `bytes` of data, which may be any number, for the launches up to the next call.
  scratch reserve(std::size_t bytes) {
    if (memory_ == nullptr || bytes_ - scratch_counter_bytes < bytes) {
      release();
      acquire(scratch_counter_bytes + std::min<std::size_t>(bytes, PTRDIFF_MAX));
    }
    return {reinterpret_cast<unsigned*>(memory_), memory_ + scratch_counter_bytes};
  }

  /// Says that the launches are done with the scratch, so any stream may have it at once.
  void mark_finished() noexcept { is_in_flight_ = false; }

 private:
  void acquire(std::size_t bytes);
  void release() noexcept;

  call caller_;
  std::byte* memory_ = nullptr;  // The counters, and then the data.
  std::size_t bytes_ = 0;
  bool is_in_flight_ = true;

  // Where it goes back to. With neither, it is a graph's.
  [[maybe_unused]] scratch_slot* slot_ = nullptr;
  memory_resource* resource_ = nullptr;
};

/// Kernels reach both. `pinned` is host memory, and `device` is `cudaMalloc`'s, which unlike the
/// pool's can be shared with other processes.
enum class block_kind : unsigned char { pinned, device };

/// Memory that is slow to get, and so is kept between calls. Kernels and copies must have finished
/// with it when the lease ends.
class block_lease {
 public:
  block_lease(const call& caller, std::size_t bytes, block_kind kind = block_kind::pinned);
  block_lease(const block_lease&) = delete;
  block_lease& operator=(const block_lease&) = delete;
  ~block_lease();

  [[nodiscard]] std::byte* data() const noexcept { return static_cast<std::byte*>(memory_); }

 private:
  void* memory_ = nullptr;
  spares<void*>* origin_ = nullptr;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
