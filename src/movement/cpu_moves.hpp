// What the CPU's loops are made of: moves of whole elements, since its caches do the coalescing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Moves between `Bytes` and twice as many bytes, as a first and a last piece that may overlap.
template <int Bytes, class Byte>
LANEWISE_DEVICE void move_ends(std::byte* a, Byte* b, int bytes) {
  const auto write = [&](std::byte* to, const piece<Bytes>& first, const piece<Bytes>& last) {
    memcpy(to, &first, Bytes);
    memcpy(to + bytes - Bytes, &last, Bytes);
  };
  const auto first_of_b = from_bytes<piece<Bytes>>(b);
  const auto last_of_b = from_bytes<piece<Bytes>>(b + bytes - Bytes);
  if constexpr (!std::is_const_v<Byte>) {
    write(b, from_bytes<piece<Bytes>>(a), from_bytes<piece<Bytes>>(a + bytes - Bytes));
  }
  write(a, first_of_b, last_of_b);
}

/// Copies the element at `b` to `a`. If `b` can be written, it swaps them. A call of `memcpy` with
/// a size known only at run time would cost more than a small element's bytes.
template <class Split, class Byte>
LANEWISE_DEVICE void move_element(Split split, std::byte* a, Byte* b) {
  constexpr int least_bytes = 3 * Split::unit_bytes;
  int bytes = split.bytes();
  if constexpr (Split::is_fixed) {
    move_ends<decltype(split.units)::value() * Split::unit_bytes>(a, b, bytes);
  } else if (least_bytes < 4 && bytes < 4) {
    move_ends<2>(a, b, bytes);
  } else if (least_bytes < 8 && bytes < 8) {
    move_ends<4>(a, b, bytes);
  } else if (least_bytes < 16 && bytes < 16) {
    move_ends<8>(a, b, bytes);
  } else {
    for (; bytes > 32; bytes -= 16, a += 16, b += 16) {
      move_ends<16>(a, b, 16);
    }
    move_ends<16>(a, b, bytes);
  }
}

/// The same for `size` elements at `a`, and as many at `b` taken backwards.
template <class Block, class Split, class Byte>
LANEWISE_DEVICE void move_mirrored(const Block& block, Split split, std::byte* a, Byte* b,
                                   int size) {
  Byte* const end = b + size * split.bytes();
  block.for_each(size, [=](int i) {
    move_element(split, a + i * split.bytes(), end - (i + 1) * split.bytes());
  });
}

/// The same for a run of bytes.
template <class Byte>
LANEWISE_DEVICE void move_bytes(std::byte* a, Byte* b, int bytes) {
  if constexpr (std::is_const_v<Byte>) {
    memcpy(a, b, bytes);
  } else {
    for (int i = 0; i < bytes; ++i) {
      move_ends<1>(a + i, b + i, 1);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
