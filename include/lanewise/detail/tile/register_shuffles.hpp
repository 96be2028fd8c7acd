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

/// A word of elements, read backwards from `end`. Reads only the words that they lie in.
template <int ElementBytes>
LANEWISE_DEVICE word word_before(const std::byte* end) {
  const int shift = bytes_past(end, word_bytes);
  return reverse_word<ElementBytes>(shift == 0 ? move_block::load<word>(end - word_bytes)
                                               : move_block::load_shifted(end - word_bytes, shift));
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
