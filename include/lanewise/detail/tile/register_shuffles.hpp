// Several small elements at a time, in one lane's registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/tile/stage.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A word's elements in the opposite order.
template <int ElementBytes>
LANEWISE_DEVICE word reverse_word(const word& forwards) {
  word result;
  LANEWISE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t quarter = forwards.quarters[ElementBytes == 8 ? i ^ 2 : 3 - i];
    result.quarters[i] = ElementBytes < 4 ? reverse_units<piece<ElementBytes>>(quarter) : quarter;
  }
  return result;
}

/// The 16 bytes at any address. Reads only the words that they lie in.
LANEWISE_DEVICE word word_at(const std::byte* address) {
  const int shift = bytes_past(address, word_bytes);
  return shift == 0 ? move_block::load<word>(address) : move_block::load_shifted(address, shift);
}

/// A word of elements, read backwards from `end`.
template <int ElementBytes>
LANEWISE_DEVICE word word_before(const std::byte* end) {
  return reverse_word<ElementBytes>(word_at(end - word_bytes));
}

/// The first `front_bytes` of one word, and the rest from another.
LANEWISE_DEVICE word splice(const word& front, int front_bytes, const word& back) {
  word result;
  LANEWISE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int kept = front_bytes < 4 * i ? 0 : lesser(front_bytes - 4 * i, 4);
    const auto of_back = static_cast<std::uint32_t>(UINT64_MAX << 8 * kept);
    result.quarters[i] = (front.quarters[i] & ~of_back) | (back.quarters[i] & of_back);
  }
  return result;
}

/// The elements in the front halves of two words, taken in turn.
template <class Unit>
LANEWISE_DEVICE word zip_fronts(const word& a, const word& b) {
  Unit units[word_bytes / sizeof(Unit)];
  LANEWISE_UNROLL
  for (int i = 0; i < word_bytes / int{sizeof(Unit)}; ++i) {
    units[i] = element_of<Unit>(i % 2 == 0 ? a : b, i / 2);
  }
  return from_bytes<word>(units);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
