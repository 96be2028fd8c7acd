// The block primitives on the CPU. See block.hpp, and cuda_block.hpp for what each one does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <lanewise/detail/backend/atomics.hpp>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/detail/backend/host_threads.hpp>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// A test build can imitate a GPU. It then makes the GPU's very accesses and takes its liberties:
// blocks and lanes run in a scrambled order, shared memory starts as rubbish, and what is fetched
// arrives only at the barrier.
#if defined(LANEWISE_CAN_IMITATE_GPU)
inline bool imitates_gpu = true;
#else
inline constexpr bool imitates_gpu = false;
#endif

/// Which of `count` pieces of work comes at `turn`.
template <class Index>
constexpr Index scheduled(Index turn, Index count) {
  if (imitates_gpu) {
    constexpr std::uint64_t prime = 2654435761;  // Larger than any count, so this is a permutation.
    return static_cast<Index>((static_cast<std::uint64_t>(turn) + 1) * prime %
                              static_cast<std::uint64_t>(count));
  }
  return turn;
}

template <class T, int Lanes>
class per_lane {
 public:
  T& operator[](int own_lane) { return slots_.value[own_lane]; }

 private:
  uninitialized<T[Lanes]> slots_;
};

class warp {
 public:
  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each(int count, Body body) const {
    for (int turn = 0; turn < count; ++turn) {
      body(scheduled(turn, count));
    }
  }

  template <class Body>
  LANEWISE_DEVICE_INLINE void each_lane(Body body) const {
    for_each(warp_lanes, body);
  }

  template <class Body>
  void once(Body body) const {
    body();
  }

  template <class Predicate>
  [[nodiscard]] std::uint32_t vote(Predicate holds) const {
    std::uint32_t votes = 0;
    each_lane([&](int lane) { votes |= holds(lane) ? 1U << lane : 0; });
    return votes;
  }

  template <int Bits, class ValueOf>
  void find_alike(per_lane<std::uint32_t, warp_lanes>& alike, ValueOf value_of) const {
    std::array<std::uint32_t, 1 << Bits> holders{};
    each_lane([&](int lane) { holders[value_of(lane) % holders.size()] |= 1U << lane; });
    each_lane([&](int lane) { alike[lane] = holders[value_of(lane) % holders.size()]; });
  }

  static void barrier() {}

  /// Unless it is inlined, GCC merges its code for different `Lanes`, and warns of their bounds.
  template <class T, int Lanes, class Op>
  LANEWISE_DEVICE_INLINE void combine(per_lane<T, Lanes>& values, int count, Op op,
                                      int width = Lanes) const {
    for (int distance = 1; distance < lesser(count, width); distance *= 2) {
      for (int lane = 0; lane + distance < count; lane += 2 * distance) {
        values[lane] = op(values[lane], values[lane + distance]);
      }
    }
  }

  template <int Width, class T, class Op>
  void combine_teams(per_lane<T, warp_lanes>& values, Op op) const {
    combine(values, warp_lanes, op, Width);
  }

  template <class T, class Op>
  void combine_teams(per_lane<T, warp_lanes>& values, per_lane<int, warp_lanes>& widths,
                     const Op& op) const {
    for (int distance = 1; distance < warp_lanes; distance *= 2) {
      for (int lane = 0; lane < warp_lanes; lane += 2 * distance) {
        if (distance < widths[lane]) {
          values[lane] = op(values[lane], values[lane + distance]);
        }
      }
    }
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it.
  [[nodiscard]] bool arrives_last(unsigned* arrivals, unsigned count) const {
    const bool last = __atomic_add_fetch(arrivals, 1, __ATOMIC_ACQ_REL) == count;
    if (last) {
      *arrivals = 0;
    }
    return last;
  }

  /// One lane runs at a time, so none can disturb another.
  static bool is_in_step() { return true; }
};

struct late_fetch {
  std::byte* shared;
  const std::byte* global;
  std::size_t bytes;
};

template <int Lanes>
class block {
 public:
  using fetch_list = std::vector<late_fetch>;

  block(unsigned index, unsigned count, fetch_list& late_fetches)
      : index_(index), count_(count), late_fetches_(&late_fetches) {}

  [[nodiscard]] unsigned index() const { return index_; }
  [[nodiscard]] unsigned count() const { return count_; }

  [[nodiscard]] block among(unsigned first, unsigned count) const {
    return {index_ - first, count, *late_fetches_};
  }

  /// Only for a CPU's loops: the first and the end of this block's run of so many things.
  [[nodiscard]] std::pair<std::size_t, std::size_t> share_of(std::size_t size) const {
    return {size * index_ / count_, size * (index_ + 1) / count_};
  }

  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each(int count, Body body) const {
    warp{}.for_each(count, body);
  }

  template <class Body>
  LANEWISE_DEVICE_INLINE void each_lane(int count, Body body) const {
    for_each(count < Lanes ? count : Lanes, body);
  }

  template <class Body>
  void once(Body body) const {
    body();
  }

  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each_warp(int count, Body body) const {
    for_each(count, [&](int i) { body(i, warp{}); });
  }

  template <class T>
  void fetch(std::byte* shared, const std::byte* global) const {
    if (imitates_gpu) {
      late_fetches_->push_back({aligned_for<T>(shared), aligned_for<T>(global), sizeof(T)});
    } else {
      std::memcpy(shared, global, sizeof(T));
    }
  }

  void barrier() const {
    for (const auto& [shared, global, bytes] : *late_fetches_) {
      std::memcpy(shared, global, bytes);
    }
    late_fetches_->clear();
  }

  static void expect(const void* address) { __builtin_prefetch(address, 0, 2); }

  /// Only for a CPU's loops. The bytes need not exist.
  static void expect_ahead(const void* address, std::size_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array.
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + bytes));
    asm volatile("");  // Or GCC drops the calls of a function that only prefetches.
  }

  /// Only for a CPU's loops. host_threads.hpp says what it does.
  template <class Alone, class Shared>
  static LANEWISE_DEVICE_INLINE void share_if_slow(std::size_t first, std::size_t end,
                                                   std::size_t range_count, const Alone& alone,
                                                   const Shared& shared) {
    detail::share_if_slow(first, end, range_count, alone, shared);
  }

  /// The same for a total. The helpers give what `part_of(first, end)` finds to `join`, one at a
  /// time.
  template <class Alone, class PartOf, class Join>
  static void fold_if_slow(std::size_t first, std::size_t end, std::size_t range_count,
                           const Alone& alone, const PartOf& part_of, const Join& join) {
    std::mutex one_at_a_time;
    share_if_slow(first, end, range_count, alone, [&](std::size_t from, std::size_t to) {
      const auto part = part_of(from, to);
      const std::scoped_lock lock(one_at_a_time);
      join(part);
    });
  }

  static void prefetch(const void* /*address*/) {}

  static void prefetch_range(const std::byte* /*first*/, int /*bytes*/) {}

  static void start_loads() {}

  template <class T>
  [[nodiscard]] static T load(const std::byte* address) {
    return from_bytes<T>(aligned_for<T>(address));
  }

  template <class T>
  static void store(std::byte* address, const T& value) {
    std::memcpy(aligned_for<T>(address), &value, sizeof(T));
  }

  [[nodiscard]] static word load_shifted(const std::byte* address, int shift) {
    if (imitates_gpu) {  // Lets the sanitizer see all that the GPU reads.
      return join_shifted(load<word>(address - shift), load<word>(address - shift + word_bytes),
                          shift);
    }
    return from_bytes<word>(address);
  }

  [[nodiscard]] static word join_shifted(const word& first, const word& second, int shift) {
    const word pair[2] = {first, second};
    return from_bytes<word>(reinterpret_cast<const std::byte*>(pair) + shift);
  }

  template <class T, class Op>
  void combine(per_lane<T, Lanes>& values, int count, Op op) const {
    warp{}.combine(values, count, op);
  }

  [[nodiscard]] bool arrives_last(unsigned* arrivals) const {
    return warp{}.arrives_last(arrivals, count_);
  }

 private:
  /// Under test, an access that would fault on the GPU faults here too.
  template <class T, class Byte>
  static Byte* aligned_for(Byte* address) {
    if (imitates_gpu && bytes_past(address, alignof(T)) != 0) {
      __builtin_trap();
    }
    return address;
  }

  unsigned index_;
  unsigned count_;
  fetch_list* late_fetches_;
};

inline std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

inline std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high, unsigned choice) {
  const std::uint32_t both[] = {low, high};
  const auto bytes = from_bytes<std::array<std::uint8_t, 8>>(both);
  const std::uint8_t picked[] = {bytes[choice & 7], bytes[choice >> 4 & 7], bytes[choice >> 8 & 7],
                                 bytes[choice >> 12 & 7]};
  return from_bytes<std::uint32_t>(picked);
}

template <class Float>
Float settled(Float number) {
#if defined(__SSE2_MATH__)
  asm("" : "+x"(number));
  return number;
#else
  auto bits = from_bytes<piece<sizeof number>>(&number);
  asm("" : "+r"(bits));
  return from_bytes<Float>(&bits);
#endif
}

template <class Byte>
int sum_bytes(const word& bytes) {
  const auto numbers = from_bytes<std::array<Byte, word_bytes>>(&bytes);
  return std::accumulate(numbers.begin(), numbers.end(), 0);
}

inline float half_to_float(std::uint16_t bits) {
  const std::uint32_t magnitude = bits & 0x7fffU;
  std::uint32_t widened = (magnitude << 13) + (magnitude >= 0x7c00U ? 0x70000000U : 0x38000000U);
  if (magnitude < 0x400U) {  // Subnormal as a half, but not as a float.
    const float value = static_cast<float>(magnitude) * 0x1p-24F;
    widened = from_bytes<std::uint32_t>(&value);
  }
  widened |= (bits & 0x8000U) << 16;
  return from_bytes<float>(&widened);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
