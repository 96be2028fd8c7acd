// The exact sum. Each lane owns a column of fixed-point digits in shared memory, and adds a number
// to the one or two that its exponent chooses. That costs the same for any data, and neighbouring
// lanes use neighbouring banks. A block takes too few rows to overflow a digit, and ends by adding
// its lanes' digits to the grid's, which as integers need no order. Rows are read by row_tiles.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/exact_sum.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/reductions/row_tiles.hpp>
#include <lanewise/detail/kernels/reductions/tuning.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A `Fold` that adds each number to one lane's digits. The share only watches for infinities.
template <class Float, int Lanes, class Transform>
struct exact_fold {
  using format = digit_format<Float>;
  static constexpr bool is_light = false;

  std::int64_t* digits;  // Each is `Lanes` on from the last.
  const Transform& transform;

  template <class... Elements>
  LANEWISE_DEVICE extreme_tops map(int /*place*/, const Elements&... elements) const {
    Transform callable = transform;  // A user's call operator need not be const.
    const float_bits<Float> number(callable(elements...));
    add(number);
    return number.tops();
  }

  LANEWISE_DEVICE extreme_tops operator()(extreme_tops a, extreme_tops b) const {
    return a.with(b);
  }

 private:
  LANEWISE_DEVICE void add(float_bits<Float> number) const {
    const int index = quotient<format::digit_bits>(number.place());
    const int shift = number.place() - index * format::digit_bits;
    std::int64_t* const digit = digits + index * Lanes;
    if constexpr (format::splits) {
      constexpr std::uint64_t low_mask = (std::uint64_t{1} << format::digit_bits) - 1;
      digit[0] += static_cast<std::int64_t>(static_cast<std::uint64_t>(number.mantissa()) << shift &
                                            low_mask);
      digit[Lanes] += number.mantissa() >> (format::digit_bits - shift);
    } else {
      digit[0] += std::int64_t{number.mantissa()} * (1 << shift);
    }
  }
};

template <class Float, class Transform, class... Elements>
struct exact_sum_kernel {
  using format = digit_format<Float>;
  static constexpr int lanes =
      format::splits ? tuning::exact_double_lanes : tuning::exact_float_lanes;
  static constexpr bool is_light = false;
  static constexpr int sum_count = 2 * format::row_count;

  using block_type = block<lanes>;
  using tile_reader =
      row_tiles<lanes, format::splits ? tuning::exact_double_loads : tuning::exact_float_loads,
                Elements...>;
  struct shared_storage {
    alignas(word_bytes) std::int64_t digits[format::row_count][lanes];
  };

  static constexpr int adds_per_lane =
      format::splits ? tuning::exact_double_adds : tuning::exact_float_adds;
  static constexpr std::size_t max_tiles_per_block =
      std::max(1, adds_per_lane / (tile_reader::tile_size / lanes));
  static_assert((max_tiles_per_block * tile_reader::tile_size + lanes) / warp_lanes <=
                format::max_adds);
  static_assert(sum_count <= lanes &&
                (sum_count + 1) * sizeof(std::int64_t) <= scratch_counter_bytes);

  tile_reader tiles;
  reduce_memory memory;
  Transform transform;

  [[nodiscard]] std::size_t block_count() const {
    return std::max(
        tiles.block_count(max_tiles_per_block),
        lesser(tiles.count() / tuning::exact_least_tiles_per_block, tuning::exact_full_blocks));
  }

  LANEWISE_DEVICE void operator()(block_type block, shared_storage& shared) const {
    block.each_lane(lanes, [&](int lane) {
      for (auto& row : shared.digits) {
        row[lane] = 0;
      }
    });
    const auto fold_for = [&](int lane) {
      return exact_fold<Float, lanes, Transform>{&shared.digits[0][lane], transform};
    };
    const auto note = [&](int lane, extreme_tops tops, std::size_t /*first*/) {
      shared.digits[format::digit_count][lane] |=
          (float_bits<Float>::points_up(tops) ? 1 : 0) |
          (float_bits<Float>::points_down(tops) ? std::int64_t{1} << 32 : 0);
    };
    tiles.fold(block, fold_for, note);
    tiles.fold_head(block, fold_for, [&](int lane, extreme_tops tops) { note(lane, tops, 0); });
    block.barrier();
    fold_warps(block, shared);
    block.barrier();

    auto* const result = static_cast<std::int64_t*>(memory.result);
    if (block.count() == 1) {
      block.each_lane(sum_count, [&](int i) { result[i] = sum_over_lanes(shared, i); });
      return;
    }
    auto* const sums = reinterpret_cast<std::int64_t*>(memory.counters) + 1;
    block.each_lane(sum_count, [&](int i) {
      if (const std::int64_t sum = sum_over_lanes(shared, i); sum != 0) {
        atomic_add(sums + i, sum);
      }
    });
    block.barrier();
    if (block.arrives_last(memory.counters)) {
      block.each_lane(sum_count, [&](int i) { result[i] = atomic_take(sums + i); });
    }
  }

 private:
  /// Leaves all in the first warp's digits.
  static LANEWISE_DEVICE void fold_warps(const block_type& block, shared_storage& shared) {
    block.for_each(format::row_count * warp_lanes, [&](int i) {
      std::int64_t* const own = &shared.digits[quotient<warp_lanes>(i)][i & (warp_lanes - 1)];
      std::int64_t sum = 0;
      for (int other = 0; other < lanes; other += warp_lanes) {
        sum += own[other];
      }
      *own = sum;
    });
  }

  /// Sum number `i` of `format::sums`. Each row starts at another lane, to use another bank.
  static LANEWISE_DEVICE std::int64_t sum_over_lanes(const shared_storage& shared, int i) {
    const int row = i / 2;
    const bool is_high = i % 2 == 1;
    std::int64_t sum = 0;
    for (int turn = 0; turn < warp_lanes; ++turn) {
      const std::int64_t digit = shared.digits[row][(turn + row) & (warp_lanes - 1)];
      sum += is_high ? digit >> 32 : digit & UINT32_MAX;
    }
    return sum;
  }
};

template <class Float, class... Elements, class Transform>
void launch_exact_sum(const call& caller, const reduce_job& job, const Transform& transform) {
  exact_sum_kernel<Float, Transform, Elements...> kernel{
      {column_table<sizeof...(Elements)>::of(job.inputs)}, {}, transform};
  kernel.tiles.drop_head();
  const std::size_t block_count = kernel.block_count();
  kernel.memory = job.memory(block_count, 0);
  launch(caller, kernel, block_count);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
