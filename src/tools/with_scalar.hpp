// From the description of a number type to the type.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/types/scalar.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `use` with a value of the integer type of that width and signedness.
LANEWISE_CALLS_EITHER_SIDE
template <class Use>
LANEWISE_HOST_DEVICE void with_integer(scalar_type type, const Use& use) {
  const bool is_signed = type.kind == scalar_kind::signed_integer;
  switch (type.bytes) {
    case 1:
      if (type.kind == scalar_kind::boolean) {
        return use(bool{});
      }
      return is_signed ? use(std::int8_t{}) : use(std::uint8_t{});
    case 2:
      return is_signed ? use(std::int16_t{}) : use(std::uint16_t{});
    case 4:
      return is_signed ? use(std::int32_t{}) : use(std::uint32_t{});
    default:
      return is_signed ? use(std::int64_t{}) : use(std::uint64_t{});
  }
}

/// `__half` or `__nv_bfloat16` by its bits, since the host back end has no header for them.
template <scalar_kind Kind>
struct half_precision {
  std::uint16_t bits;

  LANEWISE_DEVICE_INLINE explicit operator float() const {
    if constexpr (Kind == scalar_kind::half) {
      return half_to_float(bits);
    } else {
      const std::uint32_t widened = std::uint32_t{bits} << 16;
      return from_bytes<float>(&widened);
    }
  }

  LANEWISE_DEVICE_INLINE explicit operator double() const { return static_cast<float>(*this); }
};

/// As `with_integer`, for any scalar.
LANEWISE_CALLS_EITHER_SIDE
template <class Use>
LANEWISE_HOST_DEVICE void with_scalar(scalar_type type, const Use& use) {
  switch (type.kind) {
    case scalar_kind::half:
      return use(half_precision<scalar_kind::half>{});
    case scalar_kind::bfloat16:
      return use(half_precision<scalar_kind::bfloat16>{});
    case scalar_kind::floating:
      return type.bytes == sizeof(float) ? use(float{}) : use(double{});
    default:
      return with_integer(type, use);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
