// How much a pool should hold: enough that a steady loop never goes back to the driver, and little
// more. It learns that from what has been in use, and forgets it as containers go.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Scratch goes back within a call, and is likely to be wanted again. A container's memory is not.
enum class memory_use : unsigned char { container, scratch };

class pool_budget {
 public:
  /// What it may hold with no container alive. With the small blocks beside it, that is under 1
  /// GiB.
  static constexpr std::size_t base_bytes = std::size_t{896} << 20;

  void note_allocation(memory_use use, std::size_t bytes) {
    (use == memory_use::container ? containers_ : scratch_) += bytes;
    containers_peak_ = std::max(containers_peak_, containers_);
    if (containers_ > 0 && scratch_ >= scratch_need()) {
      scratch_peak_ = scratch_;
      containers_at_scratch_peak_ = containers_;
    }
  }

  /// A container on a default stream may die in another context than its own, so this stops at
  /// zero.
  void note_release(memory_use use, std::size_t bytes) {
    std::size_t& in_use = use == memory_use::container ? containers_ : scratch_;
    in_use -= std::min(in_use, bytes);
    // A step's temporary containers are taken to be at most twice those that stay.
    containers_peak_ = std::min(containers_peak_, 3 * containers_);
    scratch_peak_ = containers_ > 0 ? scratch_peak_ : 0;
  }

  /// In use and free together. Half as much again as comes and goes allows for gaps between blocks.
  [[nodiscard]] std::size_t bytes() const {
    const std::size_t temporaries = containers_peak_ - containers_;
    return base_bytes + containers_ + std::min(temporaries + temporaries / 2, 2 * containers_) +
           scratch_need() + scratch_need() / 2;
  }

 private:
  /// Scratch grows with the rows, so its peak shrinks with the containers that were alive then.
  [[nodiscard]] std::size_t scratch_need() const {
    if (containers_ >= containers_at_scratch_peak_) {
      return scratch_peak_;
    }
    return static_cast<std::size_t>(static_cast<double>(scratch_peak_) *
                                    static_cast<double>(containers_) /
                                    static_cast<double>(containers_at_scratch_peak_));
  }

  std::size_t containers_ = 0;
  std::size_t containers_peak_ = 0;
  std::size_t scratch_ = 0;
  std::size_t scratch_peak_ = 0;
  std::size_t containers_at_scratch_peak_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
