// Updates of integers that other threads update too, from any kernel. Only `publish` orders
// anything else.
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

/// Returns the number as it was before.
template <class Integer>
LANEWISE_HOST_DEVICE Integer atomic_add(Integer* number, Integer amount) {
#if defined(__CUDA_ARCH__)
  return static_cast<Integer>(atomicAdd(reinterpret_cast<atomic_word<Integer>*>(number), amount));
#else
  return __atomic_fetch_add(number, amount, __ATOMIC_RELAXED);
#endif
}

/// Likewise.
template <class Integer>
LANEWISE_HOST_DEVICE Integer atomic_or(Integer* number, Integer bits) {
#if defined(__CUDA_ARCH__)
  return static_cast<Integer>(atomicOr(reinterpret_cast<atomic_word<Integer>*>(number), bits));
#else
  return __atomic_fetch_or(number, bits, __ATOMIC_RELAXED);
#endif
}

/// Writes `value` if the number is zero, and returns the number as it was before.
LANEWISE_HOST_DEVICE inline std::uint64_t atomic_claim(std::uint64_t* number, std::uint64_t value) {
#if defined(__CUDA_ARCH__)
  return atomicCAS(reinterpret_cast<atomic_word<std::uint64_t>*>(number), 0, value);
#else
  std::uint64_t seen = 0;
  __atomic_compare_exchange_n(number, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return seen;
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

/// Writes `value`, and returns the number as it was before.
template <class Integer>
LANEWISE_HOST_DEVICE Integer atomic_exchange(Integer* number, Integer value) {
#if defined(__CUDA_ARCH__)
  return static_cast<Integer>(atomicExch(reinterpret_cast<atomic_word<Integer>*>(number), value));
#else
  return __atomic_exchange_n(number, value, __ATOMIC_RELAXED);
#endif
}

/// Writes to host memory. A host that sees the value sees this lane's earlier writes too.
LANEWISE_HOST_DEVICE inline void publish(std::uint64_t* number, std::uint64_t value) {
#if defined(__CUDA_ARCH__)
  __threadfence_system();
  *static_cast<volatile std::uint64_t*>(number) = value;
#else
  __atomic_store_n(number, value, __ATOMIC_RELEASE);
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

/// Adds to a number that only the sum of all adds matters for. A GPU's shared memory has no add of
/// 8 bytes, and would retry until no other lane came between. So there it takes a half at a time.
template <class Integer>
LANEWISE_HOST_DEVICE void accumulate(Integer* number, Integer amount) {
#if defined(__CUDA_ARCH__)
  if (sizeof amount == 8 && __isShared(number) != 0) {
    auto* const halves = reinterpret_cast<std::uint32_t*>(number);
    const auto low = static_cast<std::uint32_t>(amount);
    const std::uint32_t carry = atomic_add(halves, low) + low < low ? 1 : 0;
    atomic_add(halves + 1, static_cast<std::uint32_t>(std::uint64_t{amount} >> 32) + carry);
    return;
  }
#endif
  atomic_add(number, amount);
}

/// A cell of integers that wrap, and an amount for one. A cell has `with`, to join two amounts,
/// `is_zero`, and an atomic `take_in`.
template <int Count, class Integer = std::uint64_t>
struct alignas(Count * sizeof(Integer)) integer_sums {
  Integer words[Count];

  [[nodiscard]] LANEWISE_HOST_DEVICE integer_sums with(integer_sums other) const {
    for (int i = 0; i < Count; ++i) {
      other.words[i] += words[i];
    }
    return other;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_zero() const {
    return (words[0] | words[Count - 1]) == 0;
  }

  LANEWISE_HOST_DEVICE void add_to_word(int i, Integer amount) { accumulate(words + i, amount); }

  LANEWISE_HOST_DEVICE void take_in(const integer_sums& amount) {
    for (int i = 0; i < Count; ++i) {
      add_to_word(i, amount.words[i]);
    }
  }

  static_assert(Count == 1 || Count == 2);
};

}  // namespace detail
LANEWISE_END_NAMESPACE
