// The exact sum. Each lane owns a column of fixed-point digits in shared memory, and adds a number
// to the one or two that its exponent chooses. That costs the same for any data, and neighbouring
// lanes use neighbouring banks. A block takes too few rows to overflow a digit, and ends by adding
// its lanes' digits to the grid's, which as integers need no order. Rows are read by row_tiles.hpp.
//
// Several sums take no more digits than one, so as many lanes fit a multiprocessor. A few
// neighbouring lanes then make a team, in which each lane's digits hold one sum for all. They add
// to each other's in turns, no two to the same at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>
#include <cuda/std/utility>
#include <lanewise/detail/abi/exact_sum.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/reductions/cpu_exact_sum.hpp>
#include <lanewise/detail/kernels/reductions/row_tiles.hpp>
#include <lanewise/detail/kernels/reductions/tuning.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct digit_pair {
  std::int64_t low;
  std::int64_t high;
};

/// What a number adds to digit `index` and to the next. Shifts would keep a GPU's integer units
/// busier than its memory, and no flag changes its arithmetic on `double`s.
///
/// A sum with a constant that is far larger is rounded, and holds an integer in its last bits. That
/// takes the number's even multiples of the higher digit's unit, and then what is left.
LANEWISE_DEVICE_INLINE digit_pair split_by_scaling(double number, int index) {
  using format = float_bits<double>;
  constexpr int digit_bits = digit_format<double>::digit_bits;
  static_assert(digit_bits == 51, "The last bit of 3.0 is the lower digit's unit.");
  constexpr double shifter = 0x1.8p53;
  const auto bits_past = [](double sum, double constant) {
    return from_bytes<std::uint64_t>(&sum) - from_bytes<std::uint64_t>(&constant);
  };
  const double scale = format::power_of_two(-format::least_exponent - (index + 1) * digit_bits);
  const double high = std::fma(number, scale, shifter);
  const double low = std::fma(number, scale, shifter - high) + 3;
  return {static_cast<std::int64_t>(bits_past(low, 3)),
          static_cast<std::int64_t>(2 * bits_past(high, shifter))};
}

/// The part of a `Fold` that gives a row's numbers.
template <class Result, class Transform>
struct exact_terms {
  const Transform& transform;

  template <class... Elements>
  [[nodiscard]] LANEWISE_DEVICE_INLINE Result map(int /*place*/,
                                                  const Elements&... elements) const {
    Transform callable = transform;  // A user's call operator need not be const.
    return callable(elements...);
  }
};

/// A `Fold` that adds a row's numbers to the digits. The share only watches for infinities.
template <class Result, int Lanes, class Transform>
struct exact_fold {
  using number = typename summands<Result>::number;
  using format = digit_format<number>;
  static constexpr bool is_light = false;
  static constexpr int team_lanes = cuda::std::bit_ceil(unsigned{summands<Result>::count});

  /// For each turn. A lane then adds to the digits of lane `lane ^ turn`.
  struct share {
    extreme_tops tops[team_lanes];
  };

  std::int64_t* digits;  // Lane 0's. Each is `Lanes` on from the last.
  int lane;
  exact_terms<Result, Transform> terms;

  template <class... Elements>
  [[nodiscard]] LANEWISE_DEVICE_INLINE share map(int place, const Elements&... elements) const {
    const Result result = terms.map(place, elements...);
    number numbers[team_lanes] = {};
    memcpy(numbers, &result, sizeof result);
    put_in_turns(numbers);

    if (team_lanes == 1 || warp::is_in_step()) {
      LANEWISE_UNROLL
      for (int turn = 0; turn < team_lanes; ++turn) {
        pass_turn();
        add(numbers[turn], turn, [](std::int64_t* digit, std::int64_t part) { *digit += part; });
      }
      pass_turn();
    } else {
      LANEWISE_UNROLL
      for (int turn = 0; turn < team_lanes; ++turn) {
        add(numbers[turn], turn,
            [](std::int64_t* digit, std::int64_t part) { atomic_add(digit, part); });
      }
    }

    share seen;
    LANEWISE_UNROLL
    for (int turn = 0; turn < team_lanes; ++turn) {
      seen.tops[turn] = float_bits<number>(numbers[turn]).tops();
    }
    return seen;
  }

  LANEWISE_DEVICE_INLINE share operator()(share a, const share& b) const {
    LANEWISE_UNROLL
    for (int turn = 0; turn < team_lanes; ++turn) {
      a.tops[turn] = a.tops[turn].with(b.tops[turn]);
    }
    return a;
  }

  /// Notes any infinities in the last row of digits.
  LANEWISE_DEVICE_INLINE void note(const share& seen) const {
    LANEWISE_UNROLL
    for (int turn = 0; turn < team_lanes; ++turn) {
      if (const std::int64_t signs = format::signs_of(seen.tops[turn]); signs != 0) {
        atomic_or(digits + format::digit_count * Lanes + (lane ^ turn), signs);
      }
    }
  }

 private:
  static LANEWISE_DEVICE_INLINE void pass_turn() {
    if constexpr (team_lanes > 1) {
      warp::barrier();
    }
  }

  /// Swaps, since an index known only at run time would move the array out of registers.
  LANEWISE_DEVICE_INLINE void put_in_turns(number (&numbers)[team_lanes]) const {
    LANEWISE_UNROLL
    for (int bit = 1; bit < team_lanes; bit *= 2) {
      LANEWISE_UNROLL
      for (int i = 0; i < team_lanes; ++i) {
        if ((i & bit) == 0 && (lane & bit) != 0) {
          cuda::std::swap(numbers[i], numbers[i | bit]);
        }
      }
    }
  }

  template <class AddTo>
  LANEWISE_DEVICE_INLINE void add(const number& value, int turn, AddTo add_to) const {
    const float_bits<number> bits(value);
    const int index = quotient<format::digit_bits>(bits.place());
    [[maybe_unused]] const int shift = bits.place() - index * format::digit_bits;
    std::int64_t* const digit = digits + (lane ^ turn) + index * Lanes;
    if constexpr (format::splits && is_on_gpu) {
      const auto [low, high] = split_by_scaling(value, index);
      add_to(digit, low);
      add_to(digit + Lanes, high);
    } else if constexpr (format::splits) {
      constexpr std::uint64_t low_mask = (std::uint64_t{1} << format::digit_bits) - 1;
      add_to(digit, static_cast<std::int64_t>(static_cast<std::uint64_t>(bits.mantissa()) << shift &
                                              low_mask));
      add_to(digit + Lanes, bits.mantissa() >> (format::digit_bits - shift));
    } else {
      add_to(digit, std::int64_t{bits.mantissa()} * (1 << shift));
    }
  }
};

template <class Result, class Transform, class... Elements>
struct exact_sum_kernel {
  using format = digit_format<typename summands<Result>::number>;
  static constexpr int lanes =
      format::splits ? tuning::exact_double_lanes : tuning::exact_float_lanes;
  static constexpr bool is_light = false;
  static constexpr int sum_count = summands<Result>::count * format::sum_count;
  using has_block_per_thread = std::true_type;

  using block_type = block<lanes>;
  using fold = exact_fold<Result, lanes, Transform>;
  static constexpr int rows_per_lane =
      (format::splits ? tuning::exact_double_adds : tuning::exact_float_adds) / fold::team_lanes;

  /// Narrow columns get fewer loads where a tile would otherwise bring a team too many rows.
  static constexpr int loads = std::min<int>(
      format::splits ? tuning::exact_double_loads : tuning::exact_float_loads,
      rows_per_lane* std::max({sizeof(Elements)...}) / word_bytes * sizeof...(Elements));
  using tile_reader = row_tiles<lanes, loads, Elements...>;
  struct shared_storage {
    alignas(word_bytes) std::int64_t digits[format::row_count][lanes];
  };

  static constexpr std::size_t max_tiles_per_block =
      std::max(1, rows_per_lane / (tile_reader::tile_size / lanes));
  static_assert((max_tiles_per_block * tile_reader::tile_size + lanes) / warp_lanes *
                    fold::team_lanes <=
                format::max_adds);

  tile_reader tiles;
  exact_memory memory;
  Transform transform;

  [[nodiscard]] std::size_t block_count() const {
    return std::max(
        tiles.block_count(max_tiles_per_block),
        lesser(tiles.count() / tuning::exact_least_tiles_per_block, tuning::exact_full_blocks));
  }

  LANEWISE_DEVICE_INLINE void operator()(block_type block, shared_storage& shared) const {
    block.each_lane(lanes, [&](int lane) {
      for (auto& row : shared.digits) {
        row[lane] = 0;
      }
    });
    if constexpr (fold::team_lanes > 1) {
      block.barrier();
    }
    const auto fold_for = [&](int lane) { return fold{shared.digits[0], lane, {transform}}; };
    const auto note = [&](int lane, const auto& seen, auto... /*first*/) {
      fold_for(lane).note(seen);
    };
    tiles.fold(block, fold_for, note);
    tiles.fold_head(block, fold_for, note);
    block.barrier();
    fold_warps(block, shared);
    block.barrier();
    hand_in(block, [&](int i) { return sum_over_lanes(shared.digits, i); });
  }

  /// Adds the block's result, of which `sum_at(i)` gives a number, to the grid's.
  template <class SumAt>
  LANEWISE_DEVICE_INLINE void hand_in(const block_type& block, const SumAt& sum_at) const {
    if (block.count() == 1) {
      block.for_each(sum_count, [&](int i) { memory.result[i] = sum_at(i); });
      return;
    }
    block.for_each(sum_count, [&](int i) {
      if (const std::int64_t sum = sum_at(i); sum != 0) {
        atomic_add(memory.sums + i, sum);
      }
    });
    block.barrier();
    if (block.arrives_last(memory.arrivals)) {
      block.for_each(sum_count, [&](int i) {
        memory.result[i] = atomic_exchange(memory.sums + i, std::int64_t{0});
      });
    }
  }

 private:
  /// Leaves all in the first warp's digits.
  static LANEWISE_DEVICE_INLINE void fold_warps(const block_type& block, shared_storage& shared) {
    block.for_each(format::row_count * warp_lanes, [&](int i) {
      std::int64_t* const own = &shared.digits[quotient<warp_lanes>(i)][i & (warp_lanes - 1)];
      std::int64_t sum = 0;
      for (int other = 0; other < lanes; other += warp_lanes) {
        sum += own[other];
      }
      *own = sum;
    });
  }

  /// Number `i` of the result. Each row starts at another lane, to use another bank.
  template <class Digits>
  static LANEWISE_DEVICE_INLINE std::int64_t sum_over_lanes(const Digits& digits, int i) {
    const int first_lane = quotient<format::sum_count>(i);
    const int row = (i - first_lane * format::sum_count) / 2;
    const bool is_high = i % 2 == 1;
    std::int64_t sum = 0;
    for (int team = 0; team < warp_lanes / fold::team_lanes; ++team) {
      const std::int64_t digit =
          digits[row][(first_lane + (team + row) * fold::team_lanes) & (warp_lanes - 1)];
      sum += is_high ? digit >> 32 : digit & UINT32_MAX;
    }
    return sum;
  }
};

template <class Result, class Transform, class... Elements, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const exact_sum_kernel<Result, Transform, Elements...>& kernel,
                                     const Block& block) {
  using sums = cpu_exact_sums<Result>;
  const auto add_to = [&](sums& own, std::size_t first, std::size_t end) {
    const auto add = [&](auto is_contiguous) {
      const exact_terms<Result, Transform> terms{kernel.transform};
      own.add(
          first, end,
          [terms, tiles = kernel.tiles](std::size_t row) {
            return tiles.template map_any_row<decltype(is_contiguous)::value>(terms, row);
          },
          [table = kernel.tiles.table](std::size_t row) {
            for (const strided<const std::byte>& column : table.columns) {
              Block::expect_ahead(column[row], tuning::cpu_lead_bytes);
            }
          });
    };
    kernel.tiles.is_contiguous() ? add(std::true_type{}) : add(std::false_type{});
  };

  const auto [first, end] = block.share_of(kernel.tiles.head_rows + kernel.tiles.table.size);
  sums total(end - first);
  if constexpr (std::is_same_v<Transform, unchanged>) {
    add_to(total, first, end);
  } else {
    Block::fold_if_slow(
        first, end, block.count(),
        [&](std::size_t from, std::size_t to) { add_to(total, from, to); },
        [&](std::size_t from, std::size_t to) {
          sums part(to - from);
          add_to(part, from, to);
          part.settle();
          return part;
        },
        [&](const sums& part) { total.add(part); });
  }
  total.settle();
  kernel.hand_in(block, [&](int i) { return total(i); });
}

template <class Result, class... Elements, class Transform>
void launch_exact_sum(const call& caller, const reduce_job& job, const Transform& transform) {
  exact_sum_kernel<Result, Transform, Elements...> kernel{
      {column_table<sizeof...(Elements)>::of(job.inputs)}, {}, transform};
  kernel.tiles.drop_head();
  const std::size_t block_count = kernel.block_count();
  kernel.memory = memory_for_sums(caller, job, block_count, kernel.sum_count);
  launch(caller, kernel, block_count);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
