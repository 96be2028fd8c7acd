// How both launches of a scan read their numbers. The length alone cuts those into runs of whole
// tiles, one run for each block. Neighbouring lanes read neighbouring numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/element.hpp>
#include <type_traits>
#include <utility>

#include "tools/tuning.hpp"
#include "tools/with_scalar.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `Sum` is `float` or `double`, or `std::uint64_t` for all integers.
template <class Sum>
struct scan_runs {
  static constexpr int lanes = tuning::scan_lanes;
  static constexpr int items = tuning::scanned_per_lane;
  static constexpr int tile_size = lanes * items;
  static constexpr Sum nothing = -Sum{0};  ///< Adding it changes no bit.

  strided<const std::byte> numbers;
  scalar_type type;
  std::size_t size;
  std::size_t run_size;

  scan_runs(const range& all, scalar_type number_type)
      : numbers(all.elements()),
        type(number_type),
        size(all.size),
        run_size(cuda::ceil_div(size / tile_size + 1, tuning::scan_blocks) * tile_size) {}

  /// The total, which follows the last number, has a place too.
  [[nodiscard]] std::size_t run_count() const { return size / run_size + 1; }

  /// A lane's entries in the tile from `first`, of a list that has `length`.
  template <class Byte>
  class lane_entries {
   public:
    LANEWISE_DEVICE_INLINE lane_entries(strided<Byte> all, std::size_t length, std::size_t first,
                                        int lane)
        : left_(static_cast<int>(lesser<std::size_t>(length - first, tile_size)) - lane),
          own_{all[left_ > 0 ? first + lane : first], all.pitch * lanes} {}

    [[nodiscard]] LANEWISE_DEVICE_INLINE bool has(int i) const { return i * lanes < left_; }
    LANEWISE_DEVICE_INLINE Byte* operator[](int i) const { return own_[i]; }

   private:
    int left_;
    strided<Byte> own_;
  };

  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_tile(unsigned run, Visit visit) const {
    for (std::size_t first = run * run_size; first < lesser((run + 1) * run_size, size + 1);
         first += tile_size) {
      visit(first);
    }
  }

  /// Calls `use(place, number)` for a lane's places in the tile from `first`, with zeros past the
  /// end.
  template <class Use>
  LANEWISE_DEVICE_INLINE void for_each_number(std::size_t first, int lane, Use use) const {
    const lane_entries<const std::byte> own(numbers, size, first, lane);
    Sum held[items];
    const auto load_as = [&](auto kind) {  // Outside the loop, so that the loads go together.
      using number = decltype(kind);
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        held[i] = convert<Sum>(own.has(i) ? block<lanes>::template load<number>(own[i]) : number{});
      }
    };
    if constexpr (std::is_integral_v<Sum>) {
      with_integer(type, load_as);
    } else {
      with_scalar(type, load_as);
    }
    LANEWISE_UNROLL
    for (int i = 0; i < items; ++i) {
      use(i * lanes + lane, held[i]);
    }
  }

  /// For a CPU's integers, whose run is a thread's share: takes `step(state, row, number)` through
  /// it.
  template <class Block, class State, class Step>
  LANEWISE_DEVICE_INLINE State fold_run(const Block& block, State state, Step step) const {
    with_integer(type, [&](auto kind) {
      const strided<const std::byte> own = numbers;  // Copies, which no store changes.
      const Step own_step = step;
      State now = state;
      // Signed, so that the compiler steps the addresses instead of multiplying.
      const auto [first, end] = std::pair<std::ptrdiff_t, std::ptrdiff_t>(block.share_of(size));
      LANEWISE_UNROLL_ON_CPU
      for (std::ptrdiff_t row = first; row < end; ++row) {
        now = own_step(now, row, convert<Sum>(Block::template load<decltype(kind)>(own[row])));
      }
      state = now;
    });
    return state;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
