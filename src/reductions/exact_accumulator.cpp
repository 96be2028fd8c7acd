// Exact sums on the host: a long integer, and the one rounding at the end.
#include <algorithm>
#include <cuda/std/bit>
#include <functional>
#include <lanewise/exact_accumulator.hpp>
#include <utility>

#include "core/column_list.hpp"
#include "reductions/exact_access.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace {

constexpr int limb_bits = 32;
constexpr int unit_exponent = detail::float_bits<double>::least_exponent;

/// Adds `amount`, which leaves room for a limb more in 64 bits, at limb `index`.
template <class Limbs>
void add_at(Limbs& limbs, std::size_t index, std::int64_t amount) {
  for (; amount != 0 && index < limbs.size(); ++index) {
    amount += limbs[index];
    limbs[index] = static_cast<std::uint32_t>(amount);
    amount >>= limb_bits;
  }
}

template <class Limbs>
Limbs negated(Limbs limbs) {
  for (std::uint32_t& limb : limbs) {
    limb = ~limb;
  }
  add_at(limbs, 0, 1);
  return limbs;
}

template <class Limbs>
bool bit_at(const Limbs& limbs, int place) {
  return (limbs[place / limb_bits] >> place % limb_bits & 1) != 0;
}

/// The places of the lowest and the highest set bit, or -1 for both.
template <class Limbs>
std::pair<int, int> set_bits(const Limbs& limbs) {
  std::pair ends{-1, -1};
  for (int i = 0; i < static_cast<int>(limbs.size()); ++i) {
    if (limbs[i] != 0) {
      ends.first = ends.first >= 0 ? ends.first : i * limb_bits + cuda::std::countr_zero(limbs[i]);
      ends.second = (i + 1) * limb_bits - 1 - cuda::std::countl_zero(limbs[i]);
    }
  }
  return ends;
}

/// The bits of the `Float` that is nearest to `magnitude`.
template <class Float, class Limbs>
std::uint64_t round_magnitude(const Limbs& magnitude) {
  using format = detail::float_bits<Float>;
  constexpr int least_place = format::least_exponent - unit_exponent;
  const auto [lowest, highest] = set_bits(magnitude);
  const int last_kept = std::max(highest - format::fraction_bits, least_place);
  if (last_kept - least_place >= format::special_field - 1) {
    return format::infinity;
  }

  std::uint64_t mantissa = 0;
  for (int place = highest; place >= last_kept; --place) {
    mantissa = 2 * mantissa + (bit_at(magnitude, place) ? 1 : 0);
  }
  const bool reaches_half = last_kept > 0 && bit_at(magnitude, last_kept - 1);
  if (reaches_half && (lowest < last_kept - 1 || mantissa % 2 == 1)) {
    ++mantissa;
  }
  // The leading 1 adds to the exponent field, and so does a carry out of the rounding.
  return (static_cast<std::uint64_t>(last_kept - least_place) << format::fraction_bits) + mantissa;
}

}  // namespace

void exact_accumulator::add_scaled(std::int64_t integer, int exponent) noexcept {
  const int place = exponent - unit_exponent;
  const std::int64_t scale = std::int64_t{1} << place % limb_bits;
  // In halves, so that no product passes 63 bits.
  const std::int64_t low = (integer & UINT32_MAX) * scale;
  add_at(limbs_, place / limb_bits, low & UINT32_MAX);
  add_at(limbs_, place / limb_bits + 1, (low >> limb_bits) + (integer >> limb_bits) * scale);
}

template <class Float>
void exact_accumulator::add_number(const Float& number) noexcept {
  const detail::float_bits<Float> bits(number);
  add_scaled(bits.mantissa(), bits.place() + bits.least_exponent);
  points_up_ |= bits.points_up(bits.tops()) ? 1 : 0;
  points_down_ |= bits.points_down(bits.tops()) ? 1 : 0;
}

exact_accumulator& exact_accumulator::operator+=(const exact_accumulator& other) noexcept {
  auto sums = detail::exact_access::spread(*this);
  const auto more = detail::exact_access::spread(other);
  std::transform(sums.begin(), sums.end(), more.begin(), sums.begin(), std::plus<>());
  return *this = detail::exact_access::collect(sums);
}

template <class Float>
Float exact_accumulator::rounded() const noexcept {
  using format = detail::float_bits<Float>;
  typename format::raw bits = 0;
  if (points_up_ != 0 || points_down_ != 0) {
    bits = points_down_ == 0 ? format::infinity
           : points_up_ == 0 ? format::infinity | format::sign_mask
                             : format::quiet_nan;
  } else if (limbs_.back() > INT32_MAX) {
    bits = round_magnitude<Float>(negated(limbs_)) | format::sign_mask;
  } else {
    bits = round_magnitude<Float>(limbs_);
  }
  return detail::from_bytes<Float>(&bits);
}

template void exact_accumulator::add_number(const float&) noexcept;
template void exact_accumulator::add_number(const double&) noexcept;
template float exact_accumulator::rounded() const noexcept;
template double exact_accumulator::rounded() const noexcept;

namespace detail {

exact_access::spread_form exact_access::spread(const exact_accumulator& total) noexcept {
  spread_form numbers{total.points_up_, total.points_down_};
  std::copy(total.limbs_.begin(), total.limbs_.end(), numbers.begin() + 2);
  return numbers;
}

exact_accumulator exact_access::collect(const spread_form& sums) noexcept {
  exact_accumulator total;
  total.points_up_ = sums[0] != 0 ? 1 : 0;
  total.points_down_ = sums[1] != 0 ? 1 : 0;
  for (std::size_t i = 0; i < total.limbs_.size(); ++i) {
    add_at(total.limbs_, i, sums[i + 2]);
  }
  return total;
}

template <class Float>
void exact_access::add_digits(exact_accumulator& total,
                              const typename digit_format<Float>::sums& sums) noexcept {
  using format = digit_format<Float>;
  for (int i = 0; i < 2 * format::digit_count; ++i) {
    total.add_scaled(sums[i], float_bits<Float>::least_exponent + i / 2 * format::digit_bits +
                                  i % 2 * limb_bits);
  }
  total.points_up_ |= sums[2 * format::digit_count] != 0 ? 1 : 0;
  total.points_down_ |= sums[2 * format::digit_count + 1] != 0 ? 1 : 0;
}

template <class Float>
void add_exactly(exact_accumulator& total, list<const range> inputs,
                 callback<const call&, const reduce_job&> launch) {
  // So few that the sums of 32-bit halves over all lanes of a launch fit 63 bits.
  constexpr std::size_t rows_per_launch = std::size_t{1} << 33;
  exact_accumulator sum = total;  // A failure must leave the total as it was.
  std::size_t done = 0;
  do {
    column_list part;
    for (const range& input : inputs) {
      part.push_back(input.part(done, std::min(input.size - done, rows_per_launch)));
    }
    typename digit_format<Float>::sums sums{};
    reduce_to_host("exact_sum", {part, sums, sizeof sums, sizeof sums[0], launch});
    exact_access::add_digits<Float>(sum, sums);
    done += rows_per_launch;
  } while (done < inputs[0].size);
  total = sum;
}

template void add_exactly<float>(exact_accumulator&, list<const range>,
                                 callback<const call&, const reduce_job&>);
template void add_exactly<double>(exact_accumulator&, list<const range>,
                                  callback<const call&, const reduce_job&>);

}  // namespace detail
LANEWISE_END_NAMESPACE
