// Raw bytes as kernels hold them in registers, and the arithmetic of their addresses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <cuda/cmath>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The lanes that run in step.
inline constexpr int warp_lanes = 32;

/// The widest access that a lane makes.
inline constexpr int word_bytes = 16;

/// 2^64 over the golden ratio. The top bits of a product with it spread numbers evenly.
inline constexpr std::uint64_t golden_multiplier = 0x9e3779b97f4a7c15;

/// What one of a CPU's prefetches brings.
inline constexpr int cpu_line_bytes = 64;

struct alignas(word_bytes) word {
  std::uint32_t quarters[4];
};

/// What one access of 1, 2, 4, 8 or 16 bytes moves.
template <int Bytes>
using piece = std::conditional_t<
    (Bytes > 4), std::conditional_t<Bytes == 8, std::uint64_t, word>,
    std::conditional_t<Bytes == 4, std::uint32_t,
                       std::conditional_t<Bytes == 2, std::uint16_t, std::uint8_t>>>;

/// Room for a `T` that need not have a default constructor.
template <class T>
union uninitialized {
  // NOLINTNEXTLINE(modernize-use-equals-default): that would be deleted for such a T.
  LANEWISE_HOST_DEVICE uninitialized() {}
  T value;
};

/// The element itself. But a view of `bool` may look at any bytes, and all but zero count as true.
template <class T>
LANEWISE_HOST_DEVICE decltype(auto) read_element(const T& element) {
  if constexpr (std::is_same_v<T, bool>) {
    return *reinterpret_cast<const unsigned char*>(&element) != 0;
  } else {
    return (element);
  }
}

/// The `T` whose bytes lie at `bytes`, at any alignment.
template <class T>
LANEWISE_HOST_DEVICE T from_bytes(const void* bytes) {
  uninitialized<T> result;
  memcpy(static_cast<void*>(&result), bytes, sizeof(T));
  return read_element(result.value);
}

/// One of the `T`s that a word holds.
template <class T>
LANEWISE_DEVICE_INLINE T element_of(const word& group, int index) {
  return from_bytes<T>(reinterpret_cast<const std::byte*>(&group) + index * sizeof(T));
}

/// The top bit of each of four bytes, set where the byte is not zero.
LANEWISE_DEVICE_INLINE std::uint32_t top_bits_of_nonzero(std::uint32_t bytes) {
  return (((bytes & 0x7f7f7f7fU) + 0x7f7f7f7fU) | bytes) & 0x80808080U;
}

/// For a `dividend` that is not negative, which saves the instructions that would round one.
template <int Divisor>
LANEWISE_HOST_DEVICE constexpr int quotient(int dividend) {
  return static_cast<int>(static_cast<unsigned>(dividend) / Divisor);
}

template <class Integer>
LANEWISE_HOST_DEVICE constexpr Integer lesser(Integer a, Integer b) {
  return b < a ? b : a;
}

template <class Integer>
LANEWISE_HOST_DEVICE constexpr Integer round_up(Integer value, Integer step) {
  return cuda::ceil_div(value, step) * step;
}

/// On a GPU it keeps subnormal numbers, even under `--use_fast_math`.
LANEWISE_HOST_DEVICE inline float unflushed_product(float a, float b) {
#if defined(__CUDA_ARCH__)
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return a * b;
#endif
}

/// How far `pointer` lies past a multiple of `boundary`, a power of two.
LANEWISE_HOST_DEVICE inline int bytes_past(const void* pointer, int boundary) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) &
                          static_cast<std::uintptr_t>(boundary - 1));
}

/// How far the next multiple of `boundary`, a power of two, lies from `pointer`.
LANEWISE_HOST_DEVICE inline int distance_to(const void* pointer, int boundary) {
  return -bytes_past(pointer, boundary) & (boundary - 1);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
