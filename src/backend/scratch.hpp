// The memory that each back end keeps for calls to work in.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/memory_resource.hpp>
#include <optional>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Outside a graph, scratch of more than this is not kept, and comes from a resource.
inline constexpr std::size_t largest_kept_bytes = std::size_t{256} << 10;

inline constexpr std::size_t scratch_counter_bytes = 1024;

struct scratch_slot;
template <class Item>
class spares;

/// Device memory for launches on the call's stream, which no other stream uses until they have
/// finished. During graph capture it belongs to the graph, and adds no node to it.
class kept_scratch {
 public:
  /// `bytes` is at most `largest_kept_bytes`, unless the stream is being captured.
  kept_scratch(const call& caller, std::size_t bytes);
  kept_scratch(const kept_scratch&) = delete;
  kept_scratch& operator=(const kept_scratch&) = delete;
  ~kept_scratch();

  [[nodiscard]] std::byte* data() const noexcept { return data_; }

  /// `scratch_counter_bytes` that are zero, and that each launch must leave so. Null with over
  /// `largest_kept_bytes`.
  [[nodiscard]] unsigned* counters() const noexcept { return counters_; }

  /// Says that the launches are done with the scratch, so any stream may have it at once.
  void mark_finished() noexcept { is_in_flight_ = false; }

  /// Says that later calls of the capture may not share it.
  void keep_apart() noexcept { capture_id_.reset(); }

 private:
  call caller_;
  std::size_t bytes_;
  std::byte* data_ = nullptr;
  unsigned* counters_ = nullptr;
  bool is_in_flight_ = true;

  // Where it goes back to. With neither, a graph keeps it to itself.
  [[maybe_unused]] scratch_slot* slot_ = nullptr;
  std::optional<unsigned long long> capture_id_;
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
