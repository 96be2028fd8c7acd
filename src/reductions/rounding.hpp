// The one rounding at the end of an exact sum, in integers alone.
#pragma once

#include <cstdint>
#include <cuda/std/bit>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/float_format.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

LANEWISE_HOST_DEVICE inline int bit_width(uint128 number) {
  const auto high = static_cast<std::uint64_t>(number >> 64);
  return high != 0 ? 128 - cuda::std::countl_zero(high)
                   : 64 - cuda::std::countl_zero(static_cast<std::uint64_t>(number));
}

/// `integer` times 2 to the power of `place`, where place 0 is that of the least `Float`.
template <class Float>
struct wide_number {
  using format = float_bits<Float>;

  int128 integer;
  int place;

  /// The nearest `Float`, ties to even, or an infinity. An exact zero is +0.
  [[nodiscard]] LANEWISE_HOST_DEVICE Float rounded() const {
    const int last_kept = -lesser(0, format::fraction_bits + 1 - width() - place);
    typename format::raw bits = format::infinity;
    if (integer == 0) {
      bits = 0;
    } else if (last_kept < format::special_field - 1) {
      const uint128 mantissa = last_kept > place ? shift_and_round(magnitude(), last_kept - place)
                                                 : magnitude() << (place - last_kept);
      // The leading 1 adds to the exponent field, and so does a carry out of the rounding.
      bits = static_cast<typename format::raw>(
          (static_cast<uint128>(last_kept) << format::fraction_bits) + mantissa);
    }
    bits |= integer < 0 ? format::sign_mask : 0;
    return from_bytes<Float>(&bits);
  }

  /// A sum that rounds as the exact one does, of two integers of up to 120 bits.
  [[nodiscard]] LANEWISE_HOST_DEVICE wide_number plus(const wide_number& other) const {
    if (integer == 0 || other.integer == 0) {
      return integer == 0 ? other : *this;
    }
    const bool leads = place + width() > other.place + other.width();
    const wide_number larger = (leads ? *this : other).raised();
    const wide_number smaller = (leads ? other : *this).raised();
    // What is shifted out lies far below the result's last bit, and only tells a tie from none.
    const int distance = lesser(larger.place - smaller.place, 127);
    const bool loses_bits =
        (static_cast<uint128>(smaller.integer) & ((uint128{1} << distance) - 1)) != 0;
    return {larger.integer + (smaller.integer >> distance | (loses_bits ? 1 : 0)), larger.place};
  }

 private:
  [[nodiscard]] LANEWISE_HOST_DEVICE uint128 magnitude() const {
    return static_cast<uint128>(integer < 0 ? -integer : integer);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int width() const { return bit_width(magnitude()); }

  /// The same number in 125 bits.
  [[nodiscard]] LANEWISE_HOST_DEVICE wide_number raised() const {
    const int distance = 125 - width();
    return {static_cast<int128>(static_cast<uint128>(integer) << distance), place - distance};
  }
};

/// The sum of numbers among which is an infinity of one sign or both. A NaN counts as both.
template <class Float>
LANEWISE_HOST_DEVICE Float unbounded_sum(bool points_up, bool points_down) {
  using format = float_bits<Float>;
  const typename format::raw bits = !points_down ? format::infinity
                                    : !points_up ? format::infinity | format::sign_mask
                                                 : format::quiet_nan;
  return from_bytes<Float>(&bits);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
