// Updates of integers that other threads update too, from any kernel. They order nothing else.
//
// Unlike `cuda::atomic_ref`, they keep a pointer's memory space, so that shared memory gets its own
// instructions, and they cost a user's file no large header.
#pragma once

#include <cstdint>
#include <lanewise/detail/backend/bytes.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What CUDA's functions take for an integer of that size.
template <class Integer>
using atomic_word = std::conditional_t<sizeof(Integer) == 8, unsigned long long, unsigned>;

// NOLINTBEGIN(readability-non-const-parameter): the built-ins write through it.

template <class Integer>
LANEWISE_HOST_DEVICE void atomic_add(Integer* number, Integer amount) {
#if defined(__CUDA_ARCH__)
  atomicAdd(reinterpret_cast<atomic_word<Integer>*>(number), amount);
#else
  __atomic_fetch_add(number, amount, __ATOMIC_RELAXED);
#endif
}

template <class Integer>
LANEWISE_HOST_DEVICE void atomic_or(Integer* number, Integer bits) {
#if defined(__CUDA_ARCH__)
  atomicOr(reinterpret_cast<atomic_word<Integer>*>(number), bits);
#else
  __atomic_fetch_or(number, bits, __ATOMIC_RELAXED);
#endif
}

LANEWISE_HOST_DEVICE inline void atomic_raise(std::uint32_t* number, std::uint32_t least) {
#if defined(__CUDA_ARCH__)
  atomicMax(number, least);
#else
  std::uint32_t seen = __atomic_load_n(number, __ATOMIC_RELAXED);
  while (seen < least && !__atomic_compare_exchange_n(number, &seen, least, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

/// Reads the number, and leaves zero.
template <class Integer>
LANEWISE_HOST_DEVICE Integer atomic_take(Integer* number) {
#if defined(__CUDA_ARCH__)
  return static_cast<Integer>(atomicExch(reinterpret_cast<atomic_word<Integer>*>(number), 0));
#else
  return __atomic_exchange_n(number, 0, __ATOMIC_RELAXED);
#endif
}

// NOLINTEND(readability-non-const-parameter)

/// The number as it is, or as it was when a nearby cache last saw it.
template <class Integer>
LANEWISE_HOST_DEVICE Integer recent_value(const Integer* number) {
#if defined(__CUDA_ARCH__)
  return *number;
#else
  return __atomic_load_n(number, __ATOMIC_RELAXED);
#endif
}

/// A cell of integers that wrap. A cell has `with`, to join two amounts, and an atomic `take_in`.
template <int Count, class Integer = std::uint64_t>
struct alignas(Count * sizeof(Integer)) integer_sums {
  Integer words[Count];

  [[nodiscard]] LANEWISE_HOST_DEVICE integer_sums with(integer_sums other) const {
    for (int i = 0; i < Count; ++i) {
      other.words[i] += words[i];
    }
    return other;
  }

  LANEWISE_HOST_DEVICE void take_in(const integer_sums& amount) {
    for (int i = 0; i < Count; ++i) {
      atomic_add(words + i, amount.words[i]);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
