// Sums in fixed point. Integers add up to the same bits in any order, and no compiler flag can
// change how a number becomes one.
#pragma once

#include <cmath>
#include <cstdint>
#include <lanewise/detail/backend/atomics.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/float_format.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A count of quanta, in a signed word of 64 bits for each 32 bits of the `Float`. The words
/// overlap, so that 2^30 adds need no carry. The lowest counts in twos, which leaves a grid its
/// last bit.
template <class Float>
using fixed_cell = integer_sums<sizeof(Float) / 4>;

/// `high` times 2^32, and `low`. A `float`'s cell has only the latter.
template <class Float>
LANEWISE_HOST_DEVICE fixed_cell<Float> cell_of(std::int64_t low,
                                               [[maybe_unused]] std::int64_t high) {
  if constexpr (std::is_same_v<Float, float>) {
    return {{static_cast<std::uint64_t>(2 * low)}};
  } else {
    return {{static_cast<std::uint64_t>(2 * low), static_cast<std::uint64_t>(high)}};
  }
}

template <int Count>
LANEWISE_HOST_DEVICE int128 quanta_in(const integer_sums<Count>& cell) {
  const int128 high = Count > 1 ? static_cast<std::int64_t>(cell.words[Count - 1]) : 0;
  return high * (std::int64_t{1} << 32) + (static_cast<std::int64_t>(cell.words[0]) >> 1);
}

/// A grid's cell, which may get any number of adds. It is spoilt while a word is full, and for good
/// once its last bit is set: by a value beyond the bound, or when a word is found full.
///
/// An add that waits for the word's old value slows a GPU's deposit by a third or more. So there
/// the adds are blind, and one in 256 looks at its cell first. A word stays full for 2^27 adds
/// before it wraps into range again.
template <class Float>
struct grid_cell {
  using amount = fixed_cell<Float>;
  static constexpr int word_count = sizeof(amount) / sizeof(std::uint64_t);

  amount sum;

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_spoilt() const {
    return sum.words[0] % 2 == 1 || is_full(sum.words[0]) || is_full(sum.words[word_count - 1]);
  }

  /// This and the next four are atomic.
  LANEWISE_HOST_DEVICE void spoil() {
    if (recent_value(sum.words) % 2 == 0) {
      atomic_or(sum.words, std::uint64_t{1});
    }
  }

  LANEWISE_HOST_DEVICE void spoil_if_full() {
    const volatile std::uint64_t* const now = sum.words;
    if (is_full(now[0]) || is_full(now[word_count - 1])) {
      spoil();
    }
  }

  /// For a sum of any number of values.
  LANEWISE_HOST_DEVICE void take_in_checked(const amount& parts) {
    for (int i = 0; i < word_count; ++i) {
      if (has_no_room(atomic_add(sum.words + i, parts.words[i]), parts.words[i])) {
        spoil();
      }
    }
  }

  LANEWISE_HOST_DEVICE void take_in(const amount& parts) {
    is_on_gpu ? sum.take_in(parts) : take_in_checked(parts);
  }

  LANEWISE_HOST_DEVICE void add_to_word(int i, std::uint64_t part) { sum.add_to_word(i, part); }

  static LANEWISE_HOST_DEVICE bool is_turn_to_look() {
    return is_on_gpu && (gpu_cycles() & 0xff0) == 0;  // For 16 cycles of every 4,096.
  }

  /// The sum of two cells.
  [[nodiscard]] LANEWISE_HOST_DEVICE grid_cell operator+(const grid_cell& other) const {
    bool spoils = is_spoilt() || other.is_spoilt();
    for (int i = 0; i < word_count; ++i) {
      spoils = spoils || has_no_room(sum.words[i], other.sum.words[i]);
    }
    return spoils ? grid_cell{{{1}}} : grid_cell{sum.with(other.sum)};
  }

 private:
  /// Fifteen sixteenths of a signed word's range, which 10^9 values cannot reach.
  static LANEWISE_HOST_DEVICE bool is_full(std::uint64_t word) {
    constexpr std::uint64_t limit = std::uint64_t{15} << 59;
    return word + limit >= 2 * limit;
  }

  static LANEWISE_HOST_DEVICE bool has_no_room(std::uint64_t word, std::uint64_t part) {
    const std::uint64_t total = word + part;
    const bool wraps = ((word ^ total) & (part ^ total)) >> 63 != 0;
    return wraps || is_full(total);
  }
};

/// The L2 cache updates one line at a time, so a small grid would have its adds wait for each
/// other. It keeps several copies of its cells, and each warp adds to one. A cell is the exact sum
/// of its copies.
struct grid_copies {
  std::uint32_t count = 1;  ///< A power of two.
  std::uint32_t pitch = 0;  ///< The cells from one copy to the next, if there are several.

  /// The cells from the first copy to this thread's.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::uint32_t own_offset() const {
    return (static_cast<std::uint32_t>(own_thread().number) / warp_lanes & (count - 1)) * pitch;
  }
};

/// The quantum for numbers up to some largest one, which then has as many bits as a whole `Float`.
template <class Float>
struct fixed_scale {
  using format = float_bits<Float>;
  static constexpr int guard_bits = 8 * sizeof(Float) - format::fraction_bits - 1;

  int place;  ///< Of the quantum, as `float_bits` counts.

  static LANEWISE_HOST_DEVICE fixed_scale for_largest(int largest_place) {
    return {largest_place - lesser(largest_place, int{guard_bits})};
  }

  /// The nearest count of quanta, ties to even.
  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_cell<Float> round(Float number) const {
    if constexpr (is_on_gpu) {
      return round_by_scaling(number);
    } else {
      return round_by_shifting(format(number));
    }
  }

 private:
  /// A CPU's arithmetic may have been told to flush subnormal numbers, or to regroup sums.
  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_cell<Float> round_by_shifting(format number) const {
    const std::uint64_t quanta =
        shift_and_round(number.magnitude() << guard_bits, place + guard_bits - number.place());
    const std::int64_t sign = number.is_negative() ? -1 : 1;
    return cell_of<Float>(sign * static_cast<std::int64_t>(quanta & UINT32_MAX),
                          sign * static_cast<std::int64_t>(quanta >> 32));
  }

  /// A GPU's cannot, and takes a fifth of the instructions. One factor might be out of range.
  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_cell<Float> round_by_scaling(Float number) const {
    const int exponent = -format::least_exponent - place - (std::is_same_v<Float, float> ? 0 : 32);
    const Float first = format::power_of_two(exponent >> 1);
    const Float second = format::power_of_two(exponent - (exponent >> 1));
    if constexpr (std::is_same_v<Float, float>) {
      return cell_of<Float>(llrintf(unflushed_product(number, first) * second), 0);
    } else {
      // A sum with this is rounded to an integer, which lies in its last bits.
      constexpr double shifter = 0x1.8p52;
      const auto integer_in = [](double sum) {
        return from_bytes<std::int64_t>(&sum) - 0x4338000000000000;
      };
      const double scaled = number * first * second;
      const double high = scaled + shifter;
      return cell_of<Float>(integer_in((scaled - (high - shifter)) * 0x1p32 + shifter),
                            integer_in(high));
    }
  }
};

/// The bound of a `fixed_point_array`.
template <class Float>
struct fixed_bound {
  Float value;

  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_scale<Float> scale() const {
    return fixed_scale<Float>::for_largest(float_bits<Float>(value).place());
  }

  /// What `number` adds to `cell`, which it spoils if it is beyond the bound or NaN.
  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_cell<Float> amount_for(grid_cell<Float>* cell,
                                                                  Float number) const {
    const bool is_beyond =
        float_bits<Float>(number).unsigned_bits() > float_bits<Float>(value).unsigned_bits();
    if (cell->is_turn_to_look() || is_beyond) {  // Both are rare, and share one branch.
      is_beyond ? cell->spoil() : cell->spoil_if_full();
      number = is_beyond ? 0 : number;
    }
    return scale().round(number);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
