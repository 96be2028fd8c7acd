// An exact sum on the device, with its types erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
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
  static constexpr int digit_bits = splits ? 51 : 16;
  static constexpr int digit_count =
      (float_bits<Float>::special_field - 1) / digit_bits + (splits ? 2 : 1);
  static constexpr int row_count = digit_count + 1;

  /// No digit can overflow within this many adds.
  static constexpr int max_adds = splits ? (1 << 11) - 1 : 1 << 23;

  /// The kernel's result: for each row, the sums of its low and of its high 32 bits over all lanes.
  /// Those of the last row count the infinities that point up, and down.
  static constexpr int sum_count = 2 * row_count;

  /// What the last row notes of some numbers.
  static LANEWISE_HOST_DEVICE std::int64_t signs_of(extreme_tops tops) {
    return (float_bits<Float>::points_up(tops) ? 1 : 0) |
           (float_bits<Float>::points_down(tops) ? std::int64_t{1} << 32 : 0);
  }
};

/// What a function gives to exact sums: one number, or a `cuda::std::array` with one for each.
template <class Result>
struct summands {
  using number = Result;
  static constexpr int count = 1;
};
template <class Float, std::size_t Count>
struct summands<cuda::std::array<Float, Count>> {
  using number = Float;
  static constexpr int count = Count;
};

/// Adds what `launch` finds in `inputs`, which is a result for each of `totals`. Waits.
template <class Float>
void add_exactly(list<exact_accumulator> totals, list<const range> inputs,
                 callback<const call&, const reduce_job&> launch);

/// Where the blocks add up their results. A single block needs only `result`.
struct exact_memory {
  unsigned* arrivals;
  std::int64_t* sums;  ///< Zero before the launch, and after it.
  std::int64_t* result;
};

exact_memory memory_for_sums(const call& caller, const reduce_job& job, std::size_t block_count,
                             std::size_t sum_count);

/// The kernel for a column of `Float`s, which is compiled into the library.
template <class Float>
void launch_exact_column(const call& caller, const reduce_job& job);

}  // namespace detail
LANEWISE_END_NAMESPACE
