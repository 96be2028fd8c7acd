// What the CPU's loops are made of: moves of whole elements, since its caches do the coalescing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Copies `Bytes` from `b` to `a`. If `b` can be written, it swaps them.
template <int Bytes, class Byte>
LANEWISE_DEVICE_INLINE void move_piece(std::byte* a, Byte* b) {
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
  static LANEWISE_DEVICE_INLINE void move(std::byte* a, Byte* b) {
    ((move_piece<Pieces>(a, b), a += Pieces, b += Pieces), ...);
  }
};

/// An element of `Piece` to twice as many bytes or, for the widest piece, of any more. Its last two
/// pieces overlap. A call of `memcpy` would cost more than a small element's bytes.
template <int Piece>
struct element_from {
  int bytes;

  template <class Byte>
  LANEWISE_DEVICE_INLINE void move(std::byte* a, Byte* b) const {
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
LANEWISE_DEVICE_INLINE void with_element(int bytes, const Use& use) {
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

/// The `Count` elements of `Bytes` at `first`, backwards.
template <int Bytes, int Count>
LANEWISE_DEVICE_INLINE auto load_mirrored(const std::byte* first) {
  if constexpr (Bytes == 1 && Count == 8) {  // Not every CPU can shuffle bytes.
    return __builtin_bswap64(from_bytes<std::uint64_t>(first));
  } else {
    std::array<piece<Bytes>, Count> group;
    for (int i = 0; i < Count; ++i) {
      group[i] = from_bytes<piece<Bytes>>(first + (Count - 1 - i) * Bytes);
    }
    return group;
  }
}

/// `move_mirrored` of at least `Count` elements, and at most three if that is one. The last group
/// overlaps the others, so no branch depends on the remainder, which a CPU would guess wrong.
template <int Bytes, int Count, class Byte>
LANEWISE_DEVICE_INLINE void move_mirrored_groups(std::byte* a, Byte* b, int size) {
  using group = decltype(load_mirrored<Bytes, Count>(b));
  const int last = (size - Count) * Bytes;
  const auto load = [=](int at) __attribute__((always_inline)) {
    const group of_b = load_mirrored<Bytes, Count>(b + last - at);
    if constexpr (std::is_const_v<Byte>) {
      return std::array<group, 1>{of_b};
    } else {
      return std::array<group, 2>{of_b, load_mirrored<Bytes, Count>(a + at)};
    }
  };
  const auto store = [=](int at, const auto& groups) __attribute__((always_inline)) {
    memcpy(a + at, &groups[0], Count * Bytes);
    if constexpr (!std::is_const_v<Byte>) {
      memcpy(b + last - at, &groups[1], Count * Bytes);
    }
  };

  const auto last_groups = load(last);
  if constexpr (Count == 1) {
    const auto middle = load(size / 2 * Bytes);
    store(0, load(0));
    store(size / 2 * Bytes, middle);
  } else {
    for (int at = 0; at < last; at += Count * Bytes) {
      store(at, load(at));
    }
  }
  store(last, last_groups);
}

/// Moves `size` elements at `a` from, or swaps them with, as many at `b` taken backwards.
template <class Element, class Byte>
LANEWISE_DEVICE_INLINE void move_mirrored(Element element, std::byte* a, Byte* b, int size) {
  std::byte* const end = a + size * element.bytes;
  for (b += size * element.bytes; a != end; a += element.bytes) {
    b -= element.bytes;
    element.move(a, b);
  }
}

/// Elements of two bytes would lose a quarter by groups, since SSE2 has no one shuffle for them.
template <int Bytes, class Byte, std::enable_if_t<Bytes == 1 || Bytes == 4, int> = 0>
LANEWISE_DEVICE_INLINE void move_mirrored(sized_element<Bytes> /*element*/, std::byte* a, Byte* b,
                                          int size) {
  if (Bytes == 1 && size >= 8) {
    move_mirrored_groups<Bytes, 8>(a, b, size);
  } else if (size >= 4) {
    move_mirrored_groups<Bytes, 4>(a, b, size);
  } else if (size > 0) {
    move_mirrored_groups<Bytes, 1>(a, b, size);
  }
}

/// The same for a run of bytes, forwards.
template <class Byte>
LANEWISE_DEVICE_INLINE void move_bytes(std::byte* a, Byte* b, int bytes) {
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
