// Several small elements at a time, in one lane's registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/kernels/stage.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The 16 bytes at `address`, which is `shift` bytes past a word boundary. Reads only the words
/// that they lie in.
LANEWISE_DEVICE word load_word(const std::byte* address, int shift) {
  return shift == 0 ? move_block::load<word>(address) : move_block::load_shifted(address, shift);
}

/// The same elements in the opposite order.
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
