// The kernels before the radix sort, which make its pairs and look them over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "sorting/tuning.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Bits>
struct key_reader {
  strided<const std::byte> keys;

  LANEWISE_DEVICE std::uint64_t operator[](std::size_t i) const {
    return move_block::load<Bits>(keys[i]);
  }
};

/// Pairs each row's number with an unsigned integer that sorts as its key should.
struct pair_writer {
  position_writer keys;
  position_writer rows;
  std::uint64_t sign = 0;      ///< Its bit, if the keys may be negative.
  std::uint64_t infinity = 0;  ///< Its bits, if the keys are floating-point.
  std::uint64_t bin_count = 0;
  std::uint64_t* fault = nullptr;  ///< If given, gets `~row` for the first key that names no bin.

  LANEWISE_DEVICE void operator()(std::size_t row, std::uint64_t bits) const {
    if (fault != nullptr && bits >= bin_count) {
      cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(*fault).fetch_max(
          ~row, cuda::memory_order_relaxed);
    }
    keys(row, infinity == 0 ? bits ^ sign : ordered_float(bits));
    rows(row, row);
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE std::uint64_t ordered_float(std::uint64_t bits) const {
    const std::uint64_t all = sign | (sign - 1);
    if ((bits & ~sign) > infinity) {
      return all;  // Every NaN is the same key.
    }
    return bits ^ ((bits & sign) != 0 ? all : sign);
  }
};

/// What the host learns of the keys while the sort is still running.
struct key_survey {
  std::uint64_t fault;  ///< As in `pair_writer`, or zero.
  std::uint64_t is_scattered;
};

/// One block samples pairs of neighbouring rows. A pair will end far apart if some other sample's
/// key lies between its two, and the order counts as scattered if enough will.
struct survey_kernel {
  static constexpr int lanes = tuning::sampled_key_pairs;
  static constexpr bool is_light = false;
  struct shared_storage {
    std::uint64_t samples[lanes];
    std::uint64_t neighbours[lanes];
  };

  position_list keys;
  const std::uint64_t* fault;  ///< May be null.
  key_survey* result;

  LANEWISE_DEVICE void operator()(block<lanes> team, shared_storage& shared) const {
    team.each_lane(lanes, [&](int lane) {
      const std::size_t row =
          (static_cast<std::uint64_t>(lane) + 1) * golden_multiplier % keys.size;
      shared.samples[lane] = keys[row];
      shared.neighbours[lane] = keys[lesser(row + 1, keys.size - 1)];
    });
    team.barrier();

    per_lane<int, lanes> far_apart;
    team.each_lane(lanes, [&](int lane) {
      const std::uint64_t a = shared.samples[lane];
      const std::uint64_t b = shared.neighbours[lane];
      far_apart[lane] = 0;
      for (const std::uint64_t other : shared.samples) {
        far_apart[lane] |= (a < other && other < b) || (b < other && other < a) ? 1 : 0;
      }
    });
    team.combine(far_apart, lanes, [](int a, int b) { return a + b; });
    team.once([&] {
      *result = {fault != nullptr ? *fault : 0,
                 far_apart[0] > tuning::scattered_key_pairs ? 1U : 0U};
    });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
