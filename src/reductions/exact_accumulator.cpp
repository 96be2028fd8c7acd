// Exact sums on the host: a long integer, and the one rounding at the end.
#include <algorithm>
#include <cuda/std/bit>
#include <functional>
#include <lanewise/exact_accumulator.hpp>
#include <utility>
#include <vector>

#include "core/column_list.hpp"
#include "core/reduce_scratch.hpp"
#include "movement/launchers.hpp"
#include "reductions/exact_access.hpp"
#include "reductions/rounding.hpp"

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

/// The top 64 bits of `magnitude`, of which the last also stands for all below it.
template <class Float, class Limbs>
detail::wide_number<Float> top_of(const Limbs& magnitude) {
  const auto [lowest, highest] = set_bits(magnitude);
  const int last = std::max(highest - 63, 0);
  std::uint64_t top = 0;
  for (int place = highest; place >= last; --place) {
    top = 2 * top + (bit_at(magnitude, place) ? 1 : 0);
  }
  return {top | (last > 0 && lowest < last ? 1 : 0),
          last + unit_exponent - detail::float_bits<Float>::least_exponent};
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
  if (points_up_ != 0 || points_down_ != 0) {
    return detail::unbounded_sum<Float>(points_up_ != 0, points_down_ != 0);
  }
  const bool is_negative = limbs_.back() > INT32_MAX;
  const auto [top, place] = top_of<Float>(is_negative ? negated(limbs_) : limbs_);
  return detail::wide_number<Float>{is_negative ? -top : top, place}.rounded();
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
void exact_access::add_digits(exact_accumulator& total, const std::int64_t* sums) noexcept {
  using format = digit_format<Float>;
  for (int i = 0; i < 2 * format::digit_count; ++i) {
    total.add_scaled(sums[i], float_bits<Float>::least_exponent + i / 2 * format::digit_bits +
                                  i % 2 * limb_bits);
  }
  total.points_up_ |= sums[2 * format::digit_count] != 0 ? 1 : 0;
  total.points_down_ |= sums[2 * format::digit_count + 1] != 0 ? 1 : 0;
}

template <class Float>
void add_exactly(list<exact_accumulator> totals, list<const range> inputs,
                 callback<const call&, const reduce_job&> launch) {
  // So few that the sums of 32-bit halves over all lanes of a launch fit 63 bits.
  constexpr std::size_t rows_per_launch = std::size_t{1} << 33;
  constexpr std::size_t sum_count = digit_format<Float>::sum_count;
  const std::size_t part_sums = totals.size() * sum_count;
  const std::size_t part_count =
      std::max<std::size_t>(cuda::ceil_div(inputs[0].size, rows_per_launch), 1);
  std::vector<std::int64_t> sums(part_count * part_sums);
  for (std::size_t i = 0; i < part_count; ++i) {
    column_list part;
    for (const range& input : inputs) {
      const std::size_t done = i * rows_per_launch;
      part.push_back(input.part(done, std::min(input.size - done, rows_per_launch)));
    }
    reduce_to_host("exact_sum", {part, &sums[i * part_sums], part_sums * sizeof sums[0],
                                 sizeof sums[0], launch});
  }
  // Only now, since a failure must leave the totals as they were.
  for (std::size_t i = 0; i < part_count * totals.size(); ++i) {
    exact_access::add_digits<Float>(totals[i % totals.size()], &sums[i * sum_count]);
  }
}

template void add_exactly<float>(list<exact_accumulator>, list<const range>,
                                 callback<const call&, const reduce_job&>);
template void add_exactly<double>(list<exact_accumulator>, list<const range>,
                                  callback<const call&, const reduce_job&>);

exact_memory memory_for_sums(const call& caller, const reduce_job& job, std::size_t block_count,
                             std::size_t sum_count) {
  auto* const result = static_cast<std::int64_t*>(job.result);
  const std::size_t bytes = sum_count * sizeof *result;
  if (block_count == 1) {
    return {nullptr, nullptr, result};
  }
  if (sizeof *result + bytes <= scratch_counter_bytes) {  // Those are zero already.
    unsigned* const counters = job.scratch->at_least(0).counters();
    return {counters, reinterpret_cast<std::int64_t*>(counters) + 1, result};
  }
  const loan& borrowed = job.scratch->at_least(bytes);
  return {borrowed.counters(), launch_zero<std::int64_t>(caller, borrowed.data(), bytes), result};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
