// Keys, sorted stably together with their rows' numbers.
#pragma once

#include <cstddef>

#include "core/call_frame.hpp"
#include "sorting/radix_keys.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The user's columns that a sort writes as it ends, once nothing can go wrong. Either may be null.
struct sort_targets {
  const range* order = nullptr;
  const range* offsets = nullptr;  ///< Of the bins.
};

/// What a sort leaves in scratch. That is nothing if its targets have taken all.
struct sorted_pairs {
  position_list keys;
  position_list order;
  loan memory;

  /// Scratch for so many pairs, and for `extra_bytes` after them.
  static sorted_pairs borrow(const call_frame& frame, std::size_t size, bool has_wide_keys,
                             bool has_wide_rows, std::size_t extra_bytes = 0);

  [[nodiscard]] std::byte* extra() const;
};

/// Sorts on the call's stream. If the keys have a check, it waits for that.
[[nodiscard]] sorted_pairs sort_pairs(const call_frame& frame, radix_keys keys,
                                      const sort_targets& targets = {});

// The two ways of `sort_pairs`, which give one order.

/// In two or three launches for each digit, at any length.
[[nodiscard]] sorted_pairs sort_in_passes(const call_frame& frame, radix_keys keys,
                                          const sort_targets& targets, bool has_wide_rows);

/// In one launch, for keys that fit one tile.
[[nodiscard]] bool fits_one_tile(const position_list& keys);
[[nodiscard]] sorted_pairs sort_in_one_tile(const call_frame& frame, const radix_keys& keys,
                                            const sort_targets& targets);

}  // namespace detail
LANEWISE_END_NAMESPACE
