// An exact sum on the device, with its types erased.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/reduce_job.hpp>
#include <lanewise/detail/types/float_format.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE

class exact_accumulator;

namespace detail {

/// The fixed-point form in which a lane adds `Float`s: signed 64-bit digits that overlap, so that
/// many adds need no carry. A last row notes infinities.
template <class Float>
struct digit_format {
  /// A `float` goes whole into one digit, and a `double` is split between two.
  static constexpr bool splits = std::is_same_v<Float, double>;
  static constexpr int digit_bits = splits ? 52 : 16;
  static constexpr int digit_count =
      (float_bits<Float>::special_field - 1) / digit_bits + (splits ? 2 : 1);
  static constexpr int row_count = digit_count + 1;

  /// No digit can overflow within this many adds.
  static constexpr int max_adds = splits ? (1 << 11) - 1 : 1 << 23;

  /// The kernel's result: for each row, the sums of its low and of its high 32 bits over all lanes.
  /// Those of the last row count the infinities that point up, and down.
  using sums = std::int64_t[2 * row_count];
};

/// Adds what `launch` finds in `inputs`, as `digit_format<Float>::sums`. Waits.
template <class Float>
void add_exactly(exact_accumulator& total, list<const range> inputs,
                 callback<const call&, const reduce_job&> launch);

/// The kernel for a column of `Float`s, which is compiled into the library.
template <class Float>
void launch_exact_column(const call& caller, const reduce_job& job);

}  // namespace detail
LANEWISE_END_NAMESPACE
