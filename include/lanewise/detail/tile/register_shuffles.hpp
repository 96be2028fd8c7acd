// Several small elements at a time, in one lane's registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/tile/stage.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A quarter's bytes or halves in the opposite order.
template <class Unit>
LANEWISE_DEVICE_INLINE std::uint32_t reverse_units(std::uint32_t quarter) {
  return pick_bytes(quarter, 0, sizeof(Unit) == 1 ? 0x0123 : 0x1032);
}

/// A word's elements in the opposite order.
template <int ElementBytes>
LANEWISE_DEVICE_INLINE word reverse_word(const word& forwards) {
  word result;
  LANEWISE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t quarter = forwards.quarters[ElementBytes == 8 ? i ^ 2 : 3 - i];
    result.quarters[i] = ElementBytes < 4 ? reverse_units<piece<ElementBytes>>(quarter) : quarter;
  }
  return result;
}

/// The 16 bytes at any address. Reads only the words that they lie in.
LANEWISE_DEVICE_INLINE word word_at(const std::byte* address) {
  const int shift = bytes_past(address, word_bytes);
  return shift == 0 ? move_block::load<word>(address) : move_block::load_shifted(address, shift);
}

/// A word of elements, read backwards from `end`.
template <int ElementBytes>
LANEWISE_DEVICE_INLINE word word_before(const std::byte* end) {
  return reverse_word<ElementBytes>(word_at(end - word_bytes));
}

/// The first `front_bytes` of one word, and the rest from another.
LANEWISE_DEVICE_INLINE word splice(const word& front, int front_bytes, const word& back) {
  word result;
  LANEWISE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int kept = front_bytes < 4 * i ? 0 : lesser(front_bytes - 4 * i, 4);
    const auto of_back = static_cast<std::uint32_t>(UINT64_MAX << 8 * kept);
    result.quarters[i] = (front.quarters[i] & ~of_back) | (back.quarters[i] & of_back);
  }
  return result;
}

/// Less than a word.
template <int Count>
struct quarter_run {
  std::uint32_t quarters[Count];

  /// From any address in shared memory. Reads whole quarters, and one more than it holds.
  static LANEWISE_DEVICE_INLINE quarter_run at(const std::byte* address) {
    const int shift = bytes_past(address, 4);
    const auto around = [&](int i) -> std::uint64_t {
      return move_block::load<std::uint32_t>(address - shift + 4 * i);
    };
    quarter_run result;
    LANEWISE_UNROLL
    for (int i = 0; i < Count; ++i) {
      result.quarters[i] =
          static_cast<std::uint32_t>((around(i + 1) << 32 | around(i)) >> 8 * shift);
    }
    return result;
  }
};

/// A word of the elements at two addresses in shared memory, taken in turn.
template <class Unit>
LANEWISE_DEVICE_INLINE word zip_at(const std::byte* first, const std::byte* second) {
  const quarter_run<2> halves[] = {quarter_run<2>::at(first), quarter_run<2>::at(second)};
  const auto both = from_bytes<word>(halves);
  constexpr int count = word_bytes / sizeof(Unit);
  Unit units[count];
  LANEWISE_UNROLL
  for (int i = 0; i < count; ++i) {
    units[i] = element_of<Unit>(both, i % 2 * count / 2 + i / 2);
  }
  return from_bytes<word>(units);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
