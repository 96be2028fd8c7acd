// The elements and the random bits that the cases of both back ends work on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/config.hpp>
#include <numeric>
#include <type_traits>

namespace bench {

/// An element of that size, aligned as well as one can be, which is what the peers like best.
template <std::size_t Bytes, std::size_t Alignment = std::gcd(Bytes, 16U)>
struct alignas(Alignment) element {
  using unit =
      std::conditional_t<Alignment % 4 == 0, std::uint32_t,
                         std::conditional_t<Alignment % 2 == 0, std::uint16_t, std::uint8_t>>;
  unit units[Bytes / sizeof(unit)];
};

LANEWISE_HOST_DEVICE inline std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return bits ^ bits >> 29;
}

}  // namespace bench
