// The bits of `float` and `double`. Exact sums use integers alone, so no compiler flag and no
// flush-to-zero mode can change them.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/word.hpp>
#include <limits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_finite() const { return field() != special_field; }

  [[nodiscard]] LANEWISE_HOST_DEVICE int place() const { return (field() > 0 ? field() : 1) - 1; }

  /// With its sign.
  [[nodiscard]] LANEWISE_HOST_DEVICE auto mantissa() const {
    // Taking the place out of the exponent field leaves the leading 1 of a normal number.
    const auto magnitude = static_cast<std::make_signed_t<raw>>(
        (bits_ & ~sign_mask) - (static_cast<raw>(place()) << fraction_bits));
    return bits_ >= sign_mask ? -magnitude : magnitude;
  }

  // Which way a number that is not finite points. A NaN counts as both infinities.
  [[nodiscard]] LANEWISE_HOST_DEVICE bool points_up() const {
    return bits_ != (infinity | sign_mask);
  }
  [[nodiscard]] LANEWISE_HOST_DEVICE bool points_down() const { return bits_ != infinity; }

 private:
  [[nodiscard]] LANEWISE_HOST_DEVICE int field() const {
    return static_cast<int>(bits_ >> fraction_bits) & special_field;
  }

  raw bits_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
