// Lets the blocks of one launch move a column within itself. A block holds its tile in shared
// memory, says so, and writes once the tiles under its target have said the same.
//
// A target lies only over earlier tiles, and tiles are dealt out by ticket. So a block waits only
// for blocks that are already running, in whatever order they start, and whoever shares the card.
#pragma once

#include <cstddef>
#include <cuda/atomic>
#include <lanewise/detail/tile/stage.hpp>
#include <thread>
#include <utility>

#include "tools/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class tile_relay {
 public:
  /// For a target that lies apart from its source, where nothing waits.
  tile_relay() = default;

  static constexpr std::size_t bytes_for(std::size_t tile_count) {
    return words_for(tile_count) * sizeof(unsigned);
  }

  /// Takes those bytes from `next`, where they are zero, and moves that on.
  tile_relay(unsigned*& next, std::size_t tile_count)
      : words_(std::exchange(next, next + words_for(tile_count))) {}

  /// The tile that this block is to move. `ticket` is in shared memory.
  [[nodiscard]] LANEWISE_DEVICE_INLINE unsigned take_tile(const move_block& block,
                                                          unsigned& ticket) const {
    if (words_ == nullptr) {
      return block.index();
    }
    block.once([&] { ticket = shared_word(words_[0]).fetch_add(1, cuda::memory_order_relaxed); });
    block.barrier();
    return ticket;
  }

  /// Says that tile `own` is held, which takes a barrier before, and waits for the tiles from
  /// `first` to before `end`.
  LANEWISE_DEVICE_INLINE void hand_over(const move_block& block, unsigned own, unsigned first,
                                        unsigned end) const {
    if (words_ == nullptr) {
      return;
    }
    block.once([&] { shared_word(words_[1 + own]).store(1, cuda::memory_order_release); });
    block.each_lane(static_cast<int>(lesser(end, own) - first), [&](int lane) {
      while (shared_word(words_[1 + first + lane]).load(cuda::memory_order_acquire) == 0) {
        LANEWISE_ON_HOST(std::this_thread::yield();)
      }
    });
    block.barrier();
  }

 private:
  using shared_word = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

  /// A count of tickets, and a flag for each tile.
  static constexpr std::size_t words_for(std::size_t tile_count) { return 1 + tile_count; }

  unsigned* words_ = nullptr;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
