// The bits of floating-point numbers. Exact sums and comparisons use integers alone, so no compiler
// flag and no flush-to-zero mode can change them.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/bytes.hpp>
#include <limits>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The greatest of some numbers' top 32 bits, taken as signed and as unsigned. Those belong to the
/// positive and the negative number that is furthest from zero, and so show any that is not finite.
struct extreme_tops {
  std::int32_t positive;
  std::uint32_t negative;

  [[nodiscard]] LANEWISE_HOST_DEVICE extreme_tops with(extreme_tops other) const {
    return {positive < other.positive ? other.positive : positive,
            negative < other.negative ? other.negative : negative};
  }
};

/// A finite number is `mantissa()` times 2 to the power of `place() + least_exponent`.
template <class Float>
class float_bits {
  using limits = std::numeric_limits<Float>;

 public:
  using raw = piece<sizeof(Float)>;
  static constexpr int fraction_bits = limits::digits - 1;
  static constexpr int least_exponent = limits::min_exponent - limits::digits;
  static constexpr int special_field = 2 * limits::max_exponent - 1;  ///< Of infinities and NaNs.
  static constexpr raw sign_mask = raw{1} << (8 * sizeof(Float) - 1);
  static constexpr raw infinity = raw{special_field} << fraction_bits;
  static constexpr raw quiet_nan = infinity | raw{1} << (fraction_bits - 1);

  LANEWISE_HOST_DEVICE explicit float_bits(const Float& number) : bits_(from_bytes<raw>(&number)) {}

  /// For the exponent of a normal number.
  static LANEWISE_HOST_DEVICE Float power_of_two(int exponent) {
    const raw bits = static_cast<raw>(exponent + special_field / 2) << fraction_bits;
    return from_bytes<Float>(&bits);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int place() const {
    return static_cast<int>(place_in_field() >> top_fraction_bits);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_negative() const { return (bits_ & sign_mask) != 0; }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_finite() const { return unsigned_bits() < infinity; }

  /// The bits without the sign. They rise with the magnitude, and are highest for a NaN.
  [[nodiscard]] LANEWISE_HOST_DEVICE raw unsigned_bits() const { return bits_ & ~sign_mask; }

  /// The mantissa without its sign.
  [[nodiscard]] LANEWISE_HOST_DEVICE raw magnitude() const {
    return unsigned_bits() - (raw{place_in_field()} << low_bits);
  }

  /// With its sign. For an infinity or a NaN it means nothing.
  [[nodiscard]] LANEWISE_HOST_DEVICE auto mantissa() const {
    using integer = std::make_signed_t<raw>;
    if constexpr (is_on_gpu) {  // What stays of the exponent's field is the leading bit.
      const raw with_sign = bits_ - (raw{place_in_field()} << low_bits);
      return static_cast<integer>(is_negative() ? sign_mask - with_sign : with_sign);
    } else {  // A CPU would branch on the sign, and guess wrong.
      const integer all_if_negative = static_cast<integer>(bits_) >> (8 * sizeof(raw) - 1);
      return (static_cast<integer>(magnitude()) ^ all_if_negative) - all_if_negative;
    }
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE extreme_tops tops() const {
    const std::uint32_t marked =
        low_bits == 0 ? top() : top() | lesser(static_cast<std::uint32_t>(bits_), 1U);
    return {static_cast<std::int32_t>(marked), marked};
  }

  // Whether the numbers hold an infinity of that sign. A NaN counts as both.
  static LANEWISE_HOST_DEVICE bool points_up(extreme_tops tops) {
    return tops.positive >= top_of_infinity || tops.negative > top_of_minus_infinity;
  }
  static LANEWISE_HOST_DEVICE bool points_down(extreme_tops tops) {
    return tops.negative >= top_of_minus_infinity || tops.positive > top_of_infinity;
  }

 private:
  // A GPU works in 32 bits, and the top ones tell nearly all.
  static constexpr int low_bits = 8 * sizeof(Float) - 32;
  static constexpr int top_fraction_bits = fraction_bits - low_bits;
  static constexpr std::int32_t top_of_infinity = infinity >> low_bits;
  static constexpr std::uint32_t top_of_minus_infinity = (infinity | sign_mask) >> low_bits;

  [[nodiscard]] LANEWISE_HOST_DEVICE std::uint32_t top() const {
    return static_cast<std::uint32_t>(bits_ >> low_bits);
  }

  /// The exponent's field less one, and 0 for a subnormal number, left where it is in the top bits.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::uint32_t place_in_field() const {
    const int place = static_cast<int>(top() & top_of_infinity) - (1 << top_fraction_bits);
    return static_cast<std::uint32_t>(place < 0 ? 0 : place);
  }

  raw bits_;
};

/// An unsigned `number` over 2 to the power of `places`, to the nearest integer, ties to even.
template <class Unsigned>
LANEWISE_HOST_DEVICE Unsigned shift_and_round(Unsigned number, int places) {
  constexpr int bits = 8 * sizeof number;
  constexpr Unsigned half = Unsigned{1} << (bits - 1);
  const Unsigned kept = places < bits ? number >> places : 0;
  const Unsigned rest = places > 0 && places <= bits ? number << (bits - places) : 0;
  return kept + ((rest | (kept & 1)) > half ? 1 : 0);
}

template <class Float>
inline constexpr std::uint64_t infinity_bits = float_bits<Float>::infinity;
template <>
inline constexpr std::uint64_t infinity_bits<__half> = 0x7c00;
template <>
inline constexpr std::uint64_t infinity_bits<__nv_bfloat16> = 0x7f80;

/// Floating-point numbers as integer keys in the same order, in which −0 is below +0 and the NaNs
/// lie beyond both infinities.
template <int Bytes, std::uint64_t Infinity>
struct float_order {
  using bits = std::make_signed_t<piece<Bytes>>;
  using key = decltype(+bits{});
  static constexpr key highest = static_cast<key>(Infinity);
  static constexpr key lowest = ~highest;

  static LANEWISE_HOST_DEVICE key key_of(const void* number) {
    return turn(from_bytes<bits>(number));
  }
  static LANEWISE_HOST_DEVICE bool is_nan(key number) {
    return number > highest || number < lowest;
  }

  /// From bits to a key or back: turns the order of the negative numbers round.
  static LANEWISE_HOST_DEVICE key turn(key number) {
    return number ^ (number >> (8 * sizeof(key) - 1) & magnitude_mask);
  }

 private:
  static constexpr key magnitude_mask = std::numeric_limits<bits>::max();
};

}  // namespace detail
LANEWISE_END_NAMESPACE
