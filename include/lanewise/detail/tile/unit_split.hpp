// How a kernel sees an element of any size and alignment: split into equal units of 1, 2, 4 or 8
// bytes, each of which is one aligned access.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Divides by multiplying. Exact for any dividend up to `limit`, or below the divisor.
class divisor {
 public:
  static constexpr int limit = 1 << 15;

  LANEWISE_HOST_DEVICE explicit divisor(int value)
      : value_(value),
        reciprocal_(
            value == 0 || value > limit ? 0 : static_cast<std::uint32_t>(INT32_MAX / value) + 1) {}

  [[nodiscard]] LANEWISE_HOST_DEVICE int value() const { return value_; }

  [[nodiscard]] LANEWISE_DEVICE_INLINE int divide(int dividend) const {
    return static_cast<int>(multiply_high(2 * static_cast<std::uint32_t>(dividend), reciprocal_));
  }

 private:
  int value_;
  std::uint32_t reciprocal_;
};

/// The same for a divisor that is known at compile time.
template <int Value>
struct fixed_divisor {
  fixed_divisor() = default;
  LANEWISE_HOST_DEVICE explicit fixed_divisor(divisor /*same*/) {}

  static constexpr LANEWISE_HOST_DEVICE int value() { return Value; }

  static LANEWISE_DEVICE_INLINE int divide(int dividend) { return quotient<Value>(dividend); }
};

/// Stands for three units or more, counted at run time.
inline constexpr int many_units = 3;

/// An element of `Units` `Unit`s. Twelve of these cover every type.
template <class Unit, int Units>
struct typed_split {
  using unit = Unit;
  static constexpr int unit_bytes = sizeof(Unit);
  static constexpr int fixed_units = Units;
  static constexpr bool is_fixed = Units < many_units;

  std::conditional_t<is_fixed, fixed_divisor<Units>, divisor> units;

  typed_split() = default;
  LANEWISE_HOST_DEVICE explicit typed_split(divisor unit_count) : units(unit_count) {}

  [[nodiscard]] LANEWISE_HOST_DEVICE int bytes() const { return units.value() * unit_bytes; }
};

/// Gathers the sizes, pitches and addresses that a unit has to divide.
class alignment_bits {
 public:
  template <class... Values>
  explicit alignment_bits(Values... values) {
    (add(values), ...);
  }

  void add(const std::byte* address) { bits_ |= reinterpret_cast<std::uintptr_t>(address); }
  void add(const alignment_bits& others) { bits_ |= others.bits_; }
  void add(std::size_t bytes) { bits_ |= bytes; }
  void add(std::ptrdiff_t pitch) { bits_ |= static_cast<std::uintptr_t>(pitch); }

  /// The widest unit that divides them all.
  [[nodiscard]] int unit_bytes() const { return static_cast<int>(bits_ & (~bits_ + 1)); }

 private:
  std::uintptr_t bits_ = sizeof(std::uint64_t);
};

/// Calls `use` with a value of the unit of that size.
template <class Use>
LANEWISE_DEVICE_INLINE void with_unit(int unit_bytes, const Use& use) {
  if (unit_bytes == 8) {
    use(std::uint64_t{});
  } else if (unit_bytes == 4) {
    use(std::uint32_t{});
  } else if (unit_bytes == 2) {
    use(std::uint16_t{});
  } else {
    use(std::uint8_t{});
  }
}

/// The split into the widest units that suit some elements at some addresses, known at run time.
class unit_split {
 public:
  unit_split() = default;
  unit_split(std::size_t element_bytes, alignment_bits addresses) {
    addresses.add(element_bytes);
    unit_bytes_ = addresses.unit_bytes();
    units_ = divisor(static_cast<int>(element_bytes) / unit_bytes_);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE divisor units() const { return units_; }
  [[nodiscard]] LANEWISE_HOST_DEVICE int unit_bytes() const { return unit_bytes_; }

  [[nodiscard]] LANEWISE_HOST_DEVICE int element_bytes() const {
    return units_.value() * unit_bytes_;
  }

  /// The split of an element that is just one of these units.
  [[nodiscard]] LANEWISE_HOST_DEVICE unit_split one_unit() const {
    unit_split single;
    single.unit_bytes_ = unit_bytes_;
    return single;
  }

  /// Calls `use` with the `typed_split`.
  template <class Use>
  LANEWISE_DEVICE_INLINE void visit(const Use& use) const {
    with_unit(unit_bytes_, [&](auto unit) {
      using unit_type = decltype(unit);
      if (units_.value() == 1) {
        use(typed_split<unit_type, 1>(units_));
      } else if (units_.value() == 2) {
        use(typed_split<unit_type, 2>(units_));
      } else {
        use(typed_split<unit_type, many_units>(units_));
      }
    });
  }

 private:
  divisor units_{1};
  int unit_bytes_ = 1;
};

/// The same for elements that are known to be `Units` `Unit`s, which keeps the others out of a
/// kernel.
template <class Unit, int Units>
struct known_split : unit_split {
  using unit_split::unit_split;

  template <class Use>
  LANEWISE_DEVICE_INLINE void visit(const Use& use) const {
    use(typed_split<Unit, Units>(units()));
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
