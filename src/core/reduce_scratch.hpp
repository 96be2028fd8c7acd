// The scratch of a reduction, whose size only its kernel's launcher knows.
#pragma once

#include <cstddef>
#include <lanewise/detail/kernels/reductions/tuning.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

static_assert(tuning::reduce_max_partial_bytes <= largest_kept_bytes, "Only those have counters.");

/// The launches of one reduction take turns with it.
class reduce_scratch {
 public:
  explicit reduce_scratch(const call_frame& frame) noexcept : frame_(frame) {}

  const loan& at_least(std::size_t bytes) {
    if (!held_ || held_.elements().size < bytes) {
      held_ = frame_.borrow(bytes);
    }
    return held_;
  }

  void mark_finished() noexcept {
    if (held_) {
      held_.mark_finished();
    }
  }

 private:
  const call_frame& frame_;
  loan held_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
