// Keys, sorted stably in scratch together with their rows' numbers.
#pragma once

#include <array>
#include <lanewise/detail/abi/sorting.hpp>

#include "backend/radix_sort.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct pair_writer;

/// Sorts one key or more on the call's stream, and holds the result.
class sorted_pairs {
 public:
  /// If `surveys`, it waits to learn whether the order is scattered, and throws for a key outside
  /// the bins.
  sorted_pairs(const call_frame& frame, const sort_keys& keys, const sort_bins* bins, bool surveys);

  [[nodiscard]] position_list keys() const {
    return {job_.sides[side_].keys, job_.size, job_.has_wide_keys()};
  }
  [[nodiscard]] position_list order() const {
    return {job_.sides[side_].values, job_.size, job_.has_wide_values};
  }
  [[nodiscard]] bool is_scattered() const { return is_scattered_; }

 private:
  void launch_sort(const call_frame& frame);
  void sort_and_survey(const call_frame& frame, const sort_keys& unsorted, const sort_bins* bins,
                       pair_writer& write);

  radix_sort job_;
  std::array<loan, 2> memory_;
  int side_ = 0;
  bool is_scattered_ = false;
};

/// Writes where each bin starts among sorted keys, for as many bins as `offsets` has entries.
void launch_bin_search(const call& caller, const position_list& keys, const range& offsets);

}  // namespace detail
LANEWISE_END_NAMESPACE
