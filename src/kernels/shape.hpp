// How a kernel sees an element of any size and alignment: as a row of equal units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Divides by multiplying. Exact for a divisor above 1 while dividend × divisor is below 2^32.
class divisor {
 public:
  explicit divisor(int value)
      : value_(value), reciprocal_(UINT32_MAX / static_cast<std::uint32_t>(value) + 1) {}

  [[nodiscard]] LANEWISE_HOST_DEVICE int value() const { return value_; }

  [[nodiscard]] LANEWISE_DEVICE int divide(int dividend) const {
    return static_cast<int>(multiply_high(static_cast<std::uint32_t>(dividend), reciprocal_));
  }

 private:
  int value_;
  std::uint32_t reciprocal_;
};

/// The same for a divisor that is known at compile time.
template <int Value>
struct fixed_divisor {
  explicit fixed_divisor(int /*value*/) {}

  static constexpr LANEWISE_HOST_DEVICE int value() { return Value; }

  static LANEWISE_DEVICE int divide(int dividend) {
    return static_cast<int>(static_cast<unsigned>(dividend) / Value);
  }
};

/// Stands for three units or more, counted at run time.
inline constexpr int many_units = 0;

/// An element of `Units` `Unit`s. Twelve of these cover every type.
template <class Unit, int Units>
struct shape {
  using unit = Unit;
  static constexpr int unit_bytes = sizeof(Unit);
  static constexpr bool is_fixed = Units != many_units;

  std::conditional_t<is_fixed, fixed_divisor<is_fixed ? Units * unit_bytes : 1>, divisor> bytes;

  explicit shape(std::size_t element_bytes) : bytes(static_cast<int>(element_bytes)) {}
};

/// Gathers the sizes, pitches and addresses that a unit has to divide.
class alignment_bits {
 public:
  template <class... Values>
  explicit alignment_bits(Values... values) {
    (add(values), ...);
  }

  void add(const std::byte* address) { bits_ |= reinterpret_cast<std::uintptr_t>(address); }
  void add(std::size_t bytes) { bits_ |= bytes; }
  void add(std::ptrdiff_t pitch) { bits_ |= static_cast<std::uintptr_t>(pitch); }

  /// Calls `use` with a value of the widest unit that divides them all.
  template <class Use>
  void with_unit(Use use) const {
    if (bits_ % 8 == 0) {
      use(std::uint64_t{});
    } else if (bits_ % 4 == 0) {
      use(std::uint32_t{});
    } else if (bits_ % 2 == 0) {
      use(std::uint16_t{});
    } else {
      use(std::uint8_t{});
    }
  }

 private:
  std::uintptr_t bits_ = 0;
};

/// Calls `use` with the shape of such elements at such addresses.
template <class Use>
void with_shape(std::size_t element_bytes, alignment_bits addresses, Use use) {
  addresses.add(element_bytes);
  addresses.with_unit([&](auto unit) {
    using unit_type = decltype(unit);
    if (element_bytes == sizeof unit) {
      use(shape<unit_type, 1>(element_bytes));
    } else if (element_bytes == 2 * sizeof unit) {
      use(shape<unit_type, 2>(element_bytes));
    } else {
      use(shape<unit_type, many_units>(element_bytes));
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
