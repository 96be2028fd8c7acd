#pragma once

#include <cstdint>
#include <lanewise/detail/abi/sorting.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Bits>
struct key_reader {
  strided<const std::byte> keys;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t i) const {
    return move_block::load<Bits>(keys[i]);
  }
};

/// Calls `write(row, bits)` for each key, where a `bool` is 0 or 1.
template <class Write>
void launch_key_copy(const call& caller, const sort_keys& keys, const Write& write) {
  const auto launch_as = [&](auto bits) {
    launch_map(caller, keys.size, key_reader<decltype(bits)>{keys.elements()}, write);
  };
  if (keys.kind == scalar_kind::boolean) {
    launch_as(bool{});
  } else {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(keys.element_bytes,
                                                                                 launch_as);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
