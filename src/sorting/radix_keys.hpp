// A call's keys, as unsigned integers that lie side by side and sort as the keys should.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/sorting.hpp>
#include <optional>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// That each key names one of so many bins.
struct bin_check {
  positions keys;  ///< As the user gave them.
  std::size_t bin_count;

  /// The greatest of the `radix_keys` that passes.
  [[nodiscard]] std::uint64_t greatest() const;

  /// Throws `std::out_of_range` for the first key that fails, of which there is one.
  [[noreturn]] void refuse(const char* operation) const;
};

struct radix_keys {
  position_list values;
  int bits;  ///< Only so many of the lowest can differ.
  std::optional<bin_check> check;
  loan copy;                ///< Holds the values, unless those are the keys themselves.
  std::uint64_t flips = 0;  ///< The bits in which a 1 sorts before a 0.
  /// The sort may wait to learn that fewer `bits` differ. It then has no targets.
  bool finds_bits = false;

  /// For one key or more, which are integers if they have a `bin_count`. The sort checks them
  /// against that if they are `is_checked`.
  static radix_keys of(const call_frame& frame, const sort_keys& keys,
                       std::optional<std::size_t> bin_count, bool is_checked);

  /// For the library's own lists, whose entries are all below `end`.
  static radix_keys below(const call_frame& frame, const range& entries, std::size_t end) {
    return of(frame, {entries, scalar_kind::unsigned_integer}, end, false);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
