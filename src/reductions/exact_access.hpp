// What the compiled library does with an accumulator's insides.
#pragma once

#include <array>
#include <cstdint>
#include <lanewise/exact_accumulator.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct exact_access {
  /// An accumulator with a limb or a flag in each number, so that up to 2^31 add up with no carry.
  using spread_form = std::array<std::int64_t, sizeof(exact_accumulator) / sizeof(std::uint32_t)>;

  static spread_form spread(const exact_accumulator& total) noexcept;
  static exact_accumulator collect(const spread_form& sums) noexcept;

  /// Adds a kernel's result.
  template <class Float>
  static void add_digits(exact_accumulator& total, const std::int64_t* sums) noexcept;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
