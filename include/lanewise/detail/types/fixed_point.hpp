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

/// A grid's cell, which may get any number of adds. Its last bit says that it is spoilt: it has
/// been given a value beyond the bound, or a sum that it has no room for.
template <class Float>
struct grid_cell {
  using amount = fixed_cell<Float>;
  static constexpr int top = std::is_same_v<Float, float> ? 0 : 1;

  amount sum;

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_spoilt() const { return sum.words[0] % 2 == 1; }

  /// The next three are atomic.
  LANEWISE_HOST_DEVICE void spoil() {
    if (recent_value(sum.words) % 2 == 0) {
      atomic_or(sum.words, std::uint64_t{1});
    }
  }

  LANEWISE_HOST_DEVICE void add_to_word(int i, std::uint64_t part) {
    if (overflows(atomic_add(sum.words + i, part), part) &&
        (i == top || overflows(atomic_add(sum.words + top, carry_of(part)), carry_of(part)))) {
      spoil();
    }
  }

  LANEWISE_HOST_DEVICE void take_in(const amount& parts) {
    for (int i = 0; i <= top; ++i) {
      add_to_word(i, parts.words[i]);
    }
  }

  /// The sum of two cells.
  [[nodiscard]] LANEWISE_HOST_DEVICE grid_cell operator+(const grid_cell& other) const {
    grid_cell both = *this;
    bool spoils = other.is_spoilt();
    const auto add = [&](int i, std::uint64_t part) {
      both.sum.words[i] += part;
      return overflows(both.sum.words[i] - part, part);
    };
    const std::uint64_t low = other.sum.words[0] & ~std::uint64_t{1};
    if (add(0, low)) {
      spoils = top == 0 || add(top, carry_of(low)) || spoils;
    }
    spoils = (top > 0 && add(top, other.sum.words[top])) || spoils;
    both.sum.words[0] |= spoils ? 1 : 0;
    return both;
  }

 private:
  /// As signed numbers.
  static LANEWISE_HOST_DEVICE bool overflows(std::uint64_t word, std::uint64_t part) {
    return ((word ^ (word + part)) & (part ^ (word + part))) >> 63 != 0;
  }

  /// What a `double`'s low word has lost when `part` made it overflow, in the top word's units.
  static LANEWISE_HOST_DEVICE std::uint64_t carry_of(std::uint64_t part) {
    return part >> 63 == 0 ? std::uint64_t{1} << 31 : ~std::uint64_t{0} << 31;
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
    if (float_bits<Float>(number).unsigned_bits() > float_bits<Float>(value).unsigned_bits()) {
      cell->spoil();
      number = 0;
    }
    return scale().round(number);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
