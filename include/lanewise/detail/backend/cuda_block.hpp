// The block primitives on the GPU. See block.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/atomics.hpp>
#include <lanewise/detail/backend/bytes.hpp>
#include <lanewise/detail/backend/cuda_lanes.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The threads that run a block's lanes. With separate compilation, a user's function may have been
/// given all 255 registers, and only 256 such threads fit a block. Each then plays several lanes in
/// turn, which keeps the order of a reduction.
#if defined(__CUDACC_RDC__)
template <int Lanes>
constexpr int threads_for = lesser(Lanes, 256);
#else
template <int Lanes>
constexpr int threads_for = Lanes;
#endif

/// A value that each lane keeps from one phase to the next.
template <class T, int Lanes>
class per_lane {
  static constexpr int turns = Lanes / threads_for<Lanes>;

 public:
  LANEWISE_DEVICE_INLINE T& operator[](int own_lane) {
    return slots_[turns == 1 ? 0 : quotient<threads_for<Lanes>>(own_lane)].value;
  }

 private:
  uninitialized<T> slots_[turns];
};

/// Counts one of `count` arrivals, and says whether it is the last, which leaves zero.
LANEWISE_DEVICE_INLINE bool arrive(unsigned* arrivals, unsigned count) {
  __threadfence();
  const bool is_last = atomicInc(arrivals, count - 1) == count - 1;
  __threadfence();
  return is_last;
}

class warp {
 public:
  /// As for a block.
  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each(int count, Body body) const {
#pragma unroll 1
    for (int i = lane(); i < count; i += warp_lanes) {
      body(i);
    }
  }

  /// Calls `body(lane)` on every lane.
  template <class Body>
  LANEWISE_DEVICE_INLINE void each_lane(Body body) const {
    body(lane());
  }

  /// Calls `body()` on lane 0.
  template <class Body>
  LANEWISE_DEVICE_INLINE void once(Body body) const {
    if (lane() == 0) {
      body();
    }
  }

  /// A bit for each lane, set where `holds(lane)` is true.
  template <class Predicate>
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::uint32_t vote(Predicate holds) const {
    return __ballot_sync(~0U, holds(lane()));
  }

  /// Gives each lane a bit for each lane whose `value_of(lane)` has the same lowest `Bits`. The
  /// card's own match takes a step for each different value, and this one for each bit.
  template <int Bits, class ValueOf>
  LANEWISE_DEVICE_INLINE void find_alike(per_lane<std::uint32_t, warp_lanes>& alike,
                                         ValueOf value_of) const {
    const unsigned value = value_of(lane());
    alike[lane()] = ~0U;
#pragma unroll
    for (int bit = 0; bit < Bits; ++bit) {
      unsigned same = 0;  // NOLINT(misc-const-correctness): the instructions write it.
      asm volatile(
          "{ .reg .pred has; setp.ne.u32 has, %1, 0; vote.sync.ballot.b32 %0, has, -1;"
          "  @!has not.b32 %0, %0; }"
          : "=r"(same)
          : "r"(value & 1U << bit));
      alike[lane()] &= same;
    }
  }

  // The rest are as for a block.

  static LANEWISE_DEVICE_INLINE void barrier() { __syncwarp(); }

  template <class T, class Op>
  LANEWISE_DEVICE_INLINE void combine(per_lane<T, warp_lanes>& values, int count, Op op) const {
    fold(values[lane()], count, op);
  }

  /// The same for each `Width` lanes, into the first of them. All hold values, so that no lane need
  /// be kept from calling `op`.
  template <int Width, class T, class Op>
  LANEWISE_DEVICE_INLINE void combine_teams(per_lane<T, warp_lanes>& values, Op op) const {
#pragma unroll
    for (int distance = 1; distance < Width; distance *= 2) {
      values[lane()] = op(values[lane()], shuffle_down(~0U, values[lane()], distance));
    }
  }

  /// The same for teams of different widths, each of which starts at a multiple of its own. A lane
  /// that is in none has the width 0.
  template <class T, class Op>
  LANEWISE_DEVICE_INLINE void combine_teams(per_lane<T, warp_lanes>& values,
                                            per_lane<int, warp_lanes>& widths, const Op& op) const {
    const int width = widths[lane()];
#pragma unroll 1
    for (int distance = 1; __any_sync(~0U, distance < width) != 0; distance *= 2) {
      const T further = shuffle_down(~0U, values[lane()], distance);
      if (distance < width && (lane() & (2 * distance - 1)) == 0) {
        values[lane()] = op(values[lane()], further);
      }
    }
  }

  /// Of `count` warps.
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool arrives_last(unsigned* arrivals, unsigned count) const {
    const bool is_last = vote([&](int own) { return own == 0 && arrive(arrivals, count); }) != 0;
    barrier();
    return is_last;
  }

  /// Within a phase: whether all the lanes have got here together, so that they may take a
  /// `barrier`.
  static LANEWISE_DEVICE_INLINE bool is_in_step() { return __activemask() == ~0U; }

 private:
  template <int>
  friend class block;

  static LANEWISE_DEVICE_INLINE int lane() { return static_cast<int>(threadIdx.x % warp_lanes); }

  template <class T, class Op>
  static LANEWISE_DEVICE_INLINE void fold(T& value, int count, Op& op) {
    for (int distance = 1; distance < warp_lanes; distance *= 2) {
      const T further = shuffle_down(~0U, value, distance);
      if ((lane() & (2 * distance - 1)) == 0 && lane() + distance < count) {
        value = op(value, further);
      }
    }
  }
};

template <int Lanes>
class block {
  static constexpr int threads = threads_for<Lanes>;
  static_assert(Lanes % threads == 0);

 public:
  LANEWISE_DEVICE_INLINE block(unsigned index, unsigned count) : index_(index), count_(count) {}

  [[nodiscard]] LANEWISE_DEVICE_INLINE unsigned index() const { return index_; }
  [[nodiscard]] LANEWISE_DEVICE_INLINE unsigned count() const { return count_; }

  /// This block, as one of a grid that holds only the `count` blocks from `first`.
  [[nodiscard]] LANEWISE_DEVICE_INLINE block among(unsigned first, unsigned count) const {
    return {index_ - first, count};
  }

  /// Calls `body(i)` for each `i` below `count`. Neighbouring lanes take neighbouring `i`.
  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each(int count, Body body) const {
#pragma unroll 1
    for (int i = lane(); i < count; i += threads) {
      body(i);
    }
  }

  /// Calls `body(lane)` on the first `count` lanes, where `count` is at most `Lanes`.
  template <class Body>
  LANEWISE_DEVICE_INLINE void each_lane(int count, Body body) const {
#pragma unroll
    for (int done = 0; done < Lanes; done += threads) {
      if (done + lane() < count) {
        body(done + lane());
      }
    }
  }

  /// Calls `body()` on lane 0.
  template <class Body>
  LANEWISE_DEVICE_INLINE void once(Body body) const {
    if (lane() == 0) {
      body();
    }
  }

  /// Calls `body(i, warp)` for each `i` below `count`. Neighbouring warps take neighbouring `i`.
  template <class Body>
  LANEWISE_DEVICE_INLINE void for_each_warp(int count, Body body) const {
    // The shuffle tells the compiler that a warp's lanes agree, so it uses the uniform registers.
#pragma unroll 1
    for (int i = __shfl_sync(~0U, quotient<warp_lanes>(lane()), 0); i < count;
         i += threads / warp_lanes) {
      body(i, warp{});
    }
  }

  /// Starts to copy an aligned `T` of 4, 8 or 16 bytes into shared memory. It has arrived after the
  /// next `barrier`.
  template <class T>
  LANEWISE_DEVICE_INLINE void fetch(std::byte* shared, const std::byte* global) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    if constexpr (sizeof(T) == word_bytes) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global),
                   "n"(sizeof(T))
                   : "memory");
    }
#else
    store(shared, load<T>(global));
#endif
  }

  LANEWISE_DEVICE_INLINE void barrier() const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
  }

  /// Says that the cache line at `address` is read soon. A GPU hides that wait with other warps.
  static LANEWISE_DEVICE_INLINE void expect(const void* /*address*/) {}

  /// Brings the line at `address` closer, for a lane that is about to wait for one load after
  /// another.
  static LANEWISE_DEVICE_INLINE void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }

  /// Brings the whole words of a range into the L2 cache, with one instruction of one lane. Cards
  /// before sm_90 have none, and most have too small a cache to gain.
  static LANEWISE_DEVICE_INLINE void prefetch_range([[maybe_unused]] const std::byte* first,
                                                    [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    const int head_bytes = distance_to(first, word_bytes);
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first + head_bytes),
                 "r"((bytes - head_bytes) & -word_bytes));
#endif
  }

  /// Keeps the compiler from putting off the loads so far until they are used, which saves it
  /// registers but leaves few in flight. Every lane must get here.
  static LANEWISE_DEVICE_INLINE void start_loads() { __syncwarp(); }

  /// One access to `address`, which is aligned for `T`.
  template <class T>
  [[nodiscard]] static LANEWISE_DEVICE_INLINE T load(const std::byte* address) {
    return read_element(*reinterpret_cast<const T*>(address));
  }

  template <class T>
  static LANEWISE_DEVICE_INLINE void store(std::byte* address, const T& value) {
    *reinterpret_cast<T*>(address) = value;
  }

  /// The 16 bytes at `address`, which is `shift` bytes past a word boundary. Reads all of both
  /// words that they lie in. The next lane reads the second one too, so it costs no traffic.
  [[nodiscard]] static LANEWISE_DEVICE_INLINE word load_shifted(const std::byte* address,
                                                                int shift) {
    return join_shifted(load<word>(address - shift), load<word>(address - shift + word_bytes),
                        shift);
  }

  /// The 16 bytes that start `shift` bytes into two words.
  [[nodiscard]] static LANEWISE_DEVICE_INLINE word join_shifted(const word& first,
                                                                const word& second, int shift) {
    const word pair[2] = {first, second};
    std::uint32_t quarters[8];
    memcpy(quarters, pair, sizeof pair);
    // Selects, since an index known only at run time would move the array out of registers.
    for (int i = 0; i < 6; ++i) {
      quarters[i] = (shift & 8) != 0 ? quarters[i + 2] : quarters[i];
    }
    for (int i = 0; i < 5; ++i) {
      quarters[i] = (shift & 4) != 0 ? quarters[i + 1] : quarters[i];
    }
    word result;
    for (int i = 0; i < 4; ++i) {
      result.quarters[i] = __funnelshift_r(quarters[i], quarters[i + 1], shift * 8);
    }
    return result;
  }

  /// Folds the first `count` lanes' values into lane 0's: neighbours, then neighbouring pairs, and
  /// so on. Two calls need a `barrier` or an `arrives_last` between them.
  template <class T, class Op>
  LANEWISE_DEVICE_INLINE void combine(per_lane<T, Lanes>& values, int count, Op op) const {
    __shared__ alignas(T) std::byte warp_totals[Lanes / warp_lanes][sizeof(T)];
    const int warp_count = (count + warp_lanes - 1) / warp_lanes;

#pragma unroll
    for (int done = 0; done < Lanes; done += threads) {
      const int own_warp = (done + lane()) / warp_lanes;
      warp::fold(values[done + lane()], count - own_warp * warp_lanes, op);
      if (lane() % warp_lanes == 0 && own_warp < warp_count) {
        store(warp_totals[own_warp], values[done + lane()]);
      }
    }
    __syncthreads();
    if (lane() < warp_lanes) {
      if (lane() < warp_count) {
        values[lane()] = load<T>(warp_totals[lane()]);
      }
      warp::fold(values[lane()], warp_count, op);
    }
  }

  /// True in the block that gets here last, which then sees all that the others wrote in `once`, or
  /// before a `barrier`.
  /// `arrivals` is zero before the launch, and again after it.
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool arrives_last(unsigned* arrivals) const {
    bool last = false;
    if (lane() == 0) {
      last = arrive(arrivals, count());
    }
    return __syncthreads_or(static_cast<int>(last)) != 0;
  }

 private:
  static LANEWISE_DEVICE_INLINE int lane() { return static_cast<int>(threadIdx.x); }

  unsigned index_;
  unsigned count_;
};

/// The high half of the product.
LANEWISE_DEVICE_INLINE std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return __umulhi(a, b);
}

/// Four of the eight bytes of `low` and `high`. Each hexadecimal digit of `choice` numbers one.
LANEWISE_DEVICE_INLINE std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high,
                                                unsigned choice) {
  return __byte_perm(low, high, choice);
}

/// `number` as it is, but rounded for good: no later sum fuses with a product that made it.
LANEWISE_DEVICE_INLINE float settled(float number) { return __fadd_rn(number, -0.0F); }
LANEWISE_DEVICE_INLINE double settled(double number) { return __dadd_rn(number, -0.0); }

/// The sum of a word's 16 integers of one byte, in four instructions.
template <class Byte>
LANEWISE_DEVICE_INLINE int sum_bytes(const word& bytes) {
  using quarter_type = std::conditional_t<std::is_signed_v<Byte>, int, unsigned>;
  quarter_type sum = 0;
  for (const std::uint32_t quarter : bytes.quarters) {
    sum = __dp4a(static_cast<quarter_type>(quarter), quarter_type{0x01010101}, sum);
  }
  return static_cast<int>(sum);
}

/// The value of an IEEE half-precision number.
LANEWISE_DEVICE_INLINE float half_to_float(std::uint16_t bits) {
  float value = 0;  // NOLINT(misc-const-correctness): the instruction writes it.
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
