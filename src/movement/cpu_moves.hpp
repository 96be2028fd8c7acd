// What the CPU's loops are made of: moves of whole elements, since its caches do the coalescing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Copies `Bytes` from `b` to `a`. If `b` can be written, it swaps them.
template <int Bytes, class Byte>
LANEWISE_DEVICE void move_piece(std::byte* a, Byte* b) {
  const auto of_b = from_bytes<piece<Bytes>>(b);
  if constexpr (!std::is_const_v<Byte>) {
    memcpy(b, a, Bytes);
  }
  memcpy(a, &of_b, Bytes);
}

/// An element that moves as these pieces, one after another.
template <int... Pieces>
struct sized_element {
  static constexpr int bytes = (Pieces + ...);

  template <class Byte>
  static LANEWISE_DEVICE void move(std::byte* a, Byte* b) {
    ((move_piece<Pieces>(a, b), a += Pieces, b += Pieces), ...);
  }
};

/// An element of `Piece` to twice as many bytes or, for the widest piece, of any more. Its last two
/// pieces overlap. A call of `memcpy` would cost more than a small element's bytes.
template <int Piece>
struct element_from {
  int bytes;

  template <class Byte>
  LANEWISE_DEVICE void move(std::byte* a, Byte* b) const {
    int left = bytes;
    for (; Piece == word_bytes && left > 2 * Piece; left -= Piece, a += Piece, b += Piece) {
      move_piece<Piece>(a, b);
    }
    const int last = left - Piece;
    const auto last_of_a = from_bytes<piece<Piece>>(std::is_const_v<Byte> ? b : a + last);
    const auto last_of_b = from_bytes<piece<Piece>>(b + last);
    move_piece<Piece>(a, b);
    memcpy(a + last, &last_of_b, Piece);
    if constexpr (!std::is_const_v<Byte>) {
      memcpy(b + last, &last_of_a, Piece);
    }
  }
};

/// Calls `use` with the one of those that suits elements of that size, at any address.
template <class Use>
LANEWISE_DEVICE void with_element(int bytes, const Use& use) {
  switch (bytes) {
    case 1:
      return use(sized_element<1>{});
    case 2:
      return use(sized_element<2>{});
    case 3:
      return use(sized_element<2, 1>{});
    case 4:
      return use(sized_element<4>{});
    case 8:
      return use(sized_element<8>{});
    case 16:
      return use(sized_element<16>{});
    default:
      return bytes < 8    ? use(element_from<4>{bytes})
             : bytes < 16 ? use(element_from<8>{bytes})
                          : use(element_from<16>{bytes});
  }
}

/// Moves `size` elements at `a` from, or swaps them with, as many at `b` taken backwards.
template <class Element, class Byte>
LANEWISE_DEVICE void move_mirrored(Element element, std::byte* a, Byte* b, int size) {
  std::byte* const end = a + size * element.bytes;
  b += size * element.bytes;
  if constexpr (std::is_same_v<Element, sized_element<1>>) {  // Not every CPU can shuffle bytes.
    for (; end - a >= 8; a += 8) {
      b -= 8;
      const std::uint64_t of_b = __builtin_bswap64(from_bytes<std::uint64_t>(b));
      if constexpr (!std::is_const_v<Byte>) {
        const std::uint64_t of_a = __builtin_bswap64(from_bytes<std::uint64_t>(a));
        memcpy(b, &of_a, 8);
      }
      memcpy(a, &of_b, 8);
    }
  }
  for (; a != end; a += element.bytes) {
    b -= element.bytes;
    element.move(a, b);
  }
}

/// The same for a run of bytes, forwards.
template <class Byte>
LANEWISE_DEVICE void move_bytes(std::byte* a, Byte* b, int bytes) {
  if constexpr (std::is_const_v<Byte>) {
    memcpy(a, b, bytes);
  } else {
    for (int i = 0; i < bytes; ++i) {
      move_piece<1>(a + i, b + i);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
