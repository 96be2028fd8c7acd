// The order of a user's keys, found in the way that suits them.
#pragma once

#include <lanewise/detail/abi/sorting.hpp>

#include "core/call_frame.hpp"
#include "sorting/sorted_runs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class key_order {
 public:
  /// Sorts one key or more. If it `waits`, it checks those that have bins, and may take a sample.
  key_order(const call_frame& frame, const sort_keys& keys, const sort_bins* bins, bool waits,
            bool wants_sample, const sort_targets& targets = {});

  /// The same for keys that are unsigned already.
  key_order(const call_frame& frame, radix_keys plain, bool waits, bool wants_sample,
            const sort_targets& targets = {});

  // The rest are for a sort with no targets.

  [[nodiscard]] position_list rows() const;

  /// False if it took no sample.
  [[nodiscard]] bool is_scattered() const { return is_scattered_; }

  void launch_offsets(const call& caller, const range& offsets) const;

 private:
  sorted_runs sorted_;  // With no places, each row is a run.
  bool is_scattered_ = false;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
