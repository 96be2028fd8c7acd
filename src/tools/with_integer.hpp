// From the description of an integer type to the type.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/config.hpp>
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

}  // namespace detail
LANEWISE_END_NAMESPACE
