// The reduction: one launch, whose order of operations depends on the length and the types alone.
// Each block folds its tiles (see row_tiles.hpp), and the one that finishes last folds the blocks'
// totals.
//
// A `Fold` has what `row_tiles` asks for, and:
//
//   using total;
//   static constexpr bool is_order_free;   any order gives the same bits
//   static constexpr std::size_t max_blocks;
//   total widen(share, std::size_t first)  a share of the tile that starts at that row
//   total operator()(total, total)
//   void store(void* result, total)        in one instruction, if the result is a number
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/reduce_job.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/reductions/row_tiles.hpp>
#include <lanewise/detail/kernels/reductions/tuning.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/operator_traits.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <optional>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Deals the blocks' totals out to the lanes, and returns how many lanes got one.
template <class Fold, class Total, int Lanes>
LANEWISE_DEVICE_INLINE int fold_partials(const block<Lanes>& team, const Fold& how,
                                         const Total* partials, per_lane<Total, Lanes>& totals) {
  const int count = static_cast<int>(team.count());
  team.each_lane(lesser(count, Lanes), [&](int lane) {
    totals[lane] = partials[lane];
    LANEWISE_UNROLL
    for (int turn = 1; turn < cuda::ceil_div(static_cast<int>(Fold::max_blocks), Lanes); ++turn) {
      const int i = turn * Lanes + lane;
      const Total next =
          partials[lesser(i, count - 1)];  // Outside the branch, to load all at once.
      if (i < count) {
        totals[lane] = how(totals[lane], next);
      }
    }
  });
  return lesser(count, Lanes);
}

/// Folds the totals of the first `count` lanes and, in the last block to get here, all blocks'.
template <class Fold, class Total, int Lanes>
LANEWISE_DEVICE_INLINE void finish_fold(const block<Lanes>& team, const Fold& how,
                                        const reduce_memory& memory, per_lane<Total, Lanes>& totals,
                                        int count) {
  const auto fold_totals = [&how](const Total& a, const Total& b) { return how(a, b); };
  team.combine(totals, count, fold_totals);

  if (team.count() > 1) {
    auto* const partials = static_cast<Total*>(memory.partials);
    team.once([&] { partials[team.index()] = totals[0]; });
    if (!team.arrives_last(memory.counters)) {
      return;
    }
    team.combine(totals, fold_partials(team, how, partials, totals), fold_totals);
  }
  team.once([&] { how.store(memory.result, totals[0]); });
}

template <class Fold, class... Elements>
struct reduce_kernel {
  static constexpr int lanes = tuning::reduce_lanes;
  static constexpr bool is_light = Fold::is_light;
  using has_block_per_thread = std::bool_constant<Fold::is_order_free>;

  using block_type = block<lanes>;
  using total = typename Fold::total;
  using lane_totals = per_lane<total, lanes>;
  using tile_reader = row_tiles<lanes, tuning::reduce_loads_per_lane, Elements...>;
  struct shared_storage {};

  tile_reader tiles;
  reduce_memory memory;
  Fold how;

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t block_count() const {
    constexpr std::size_t most =
        lesser(Fold::max_blocks, tuning::reduce_max_partial_bytes / sizeof(total));
    return lesser(tiles.block_count(tuning::reduce_tiles_per_block), most);
  }

  LANEWISE_DEVICE_INLINE void operator()(block_type block, shared_storage& /*unused*/) const {
    lane_totals totals;
    finish_fold(block, how, memory, totals, fold_tiles(block, totals));
  }

  /// No identity is needed: a lane starts from its first row. Returns how many lanes got one.
  template <class Block>
  LANEWISE_DEVICE_INLINE int fold_tiles(const Block& block, lane_totals& totals) const {
    const std::size_t start = std::size_t{block.index()} * tile_reader::tile_size;
    const auto same_fold = [&](int /*lane*/) -> const Fold& { return how; };
    const int count =
        tiles.fold(block, same_fold, [&](int lane, const auto& share, std::size_t first) {
          const total widened = how.widen(share, tiles.head_rows + first);
          totals[lane] = first == start ? widened : how(totals[lane], widened);
        });
    if constexpr (Fold::is_order_free) {
      tiles.fold_head(block, same_fold, [&](int lane, const auto& share) {
        totals[lane] = how(totals[lane], how.widen(share, 0));
      });
    }
    return count;
  }
};

/// Where the order does not matter, a CPU reads straight on, in the tiles that `may_matter`.
template <class Fold, class... Elements, class Block, class Filter>
LANEWISE_DEVICE_INLINE void fold_on_cpu(const reduce_kernel<Fold, Elements...>& kernel,
                                        const Block& block, Filter may_matter) {
  typename reduce_kernel<Fold, Elements...>::lane_totals totals;
  int count = 0;
  if (Fold::is_order_free && kernel.tiles.is_contiguous()) {
    kernel.tiles.fold_serially(
        block, kernel.how,
        [&](const auto& share, std::size_t first) {
          const auto widened = kernel.how.widen(share, first);
          totals[0] = count == 0 ? widened : kernel.how(totals[0], widened);
          count = 1;
        },
        may_matter);
  } else {
    count = kernel.fold_tiles(block, totals);
  }
  finish_fold(block, kernel.how, kernel.memory, totals, count);
}

template <class Fold, class... Elements, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const reduce_kernel<Fold, Elements...>& kernel,
                                     const Block& block) {
  fold_on_cpu(kernel, block, every_tile{});
}

template <class... Elements, class Fold>
void launch_fold(const call& caller, const reduce_job& job, const Fold& how) {
  reduce_kernel<Fold, Elements...> kernel{
      {column_table<sizeof...(Elements)>::of(job.inputs)}, {}, how};
  if (Fold::is_order_free) {
    kernel.tiles.drop_head();
  }
  const std::size_t block_count = kernel.block_count();
  kernel.memory = job.memory(block_count, sizeof(typename Fold::total));
  launch(caller, kernel, block_count);
}

/// Folds `init` and what `transform` gives for each row with `op`. `Share` holds a lane's part of
/// one tile, at most all of it. It may be narrower than `Total` where that is exact.
template <class Total, class Op, class Transform = unchanged, class Share = Total>
struct operator_fold {
  using total = Total;
  static constexpr bool is_light = kind_of<Op> == operator_kind::plus &&
                                   std::is_arithmetic_v<Total> &&
                                   std::is_same_v<Transform, unchanged>;
  static constexpr bool is_order_free = std::is_integral_v<Total>;
  static constexpr std::size_t max_blocks = tuning::reduce_max_blocks;

  Total init;
  Op op;
  Transform transform;
  init_use use = init_use::counted;

  template <class... Elements>
  [[nodiscard]] LANEWISE_DEVICE_INLINE Share map(int /*place*/, const Elements&... elements) const {
    Transform callable = transform;  // A user's call operator need not be const.
    using result = std::decay_t<decltype(callable(elements...))>;
    constexpr bool may_narrow = range_of<result>().max_exponent == 0 &&
                                (range_of<Total>().max_exponent > 0 || wraps_alike<Total, Op>);
    static_assert(std::is_same_v<Transform, unchanged> || may_narrow || !narrows<result, Total>(),
                  "lanewise: init's type cannot hold what the function returns; write it in a type "
                  "that can, such as 0.0.");
    if constexpr (is_any_of<result, float, double> && !std::is_same_v<Transform, unchanged>) {
      return convert<Share>(settled(callable(elements...)));
    } else {
      return convert<Share>(callable(elements...));
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE Total widen(const Share& share,
                                                   std::size_t /*first*/) const {
    return convert<Total>(share);
  }

  template <class T>
  [[nodiscard]] LANEWISE_DEVICE_INLINE T operator()(T a, T b) const {
    Op callable = op;  // Nor need its parameters.
    if constexpr (may_regroup_sums && is_any_of<T, float, double>) {
      return settled(convert<T>(callable(a, b)));
    } else {
      return convert<T>(callable(a, b));
    }
  }

  LANEWISE_DEVICE_INLINE void store(void* result, const Total& sum) const {
    *static_cast<Total*>(result) = use == init_use::counted ? (*this)(init, sum) : sum;
  }
};

/// A CPU's block whose lanes other threads help with, if they are slow. Each lane keeps its order.
template <class Block>
struct helped_block : Block {
  std::size_t tile_count;

  template <class Body>
  LANEWISE_DEVICE_INLINE void each_lane(int count, Body body) const {
    const auto do_lanes = [&](std::size_t first, std::size_t end) __attribute__((flatten)) {
      for (auto lane = static_cast<int>(first); lane < static_cast<int>(end); ++lane) {
        body(lane);
      }
    };
    Block::share_if_slow(0, static_cast<std::size_t>(count), tile_count, do_lanes, do_lanes);
  }
};

/// The total of a CPU's share of contiguous rows, where the order does not matter.
template <class Kernel, class Block>
LANEWISE_DEVICE_INLINE typename Kernel::total fold_any_way(const Kernel& kernel,
                                                           const Block& block) {
  std::optional<typename Kernel::total> total;
  const auto join = [&](auto part) { total = total ? kernel.how(*total, part) : part; };
  const auto total_of = [&](std::size_t row, std::size_t end) {
    auto part = kernel.tiles.template map_any_row<true>(kernel.how, row);
    while (++row < end) {
      part = kernel.how(part, kernel.tiles.template map_any_row<true>(kernel.how, row));
    }
    return part;
  };
  const auto [first, end] = block.share_of(kernel.tiles.head_rows + kernel.tiles.table.size);
  Block::fold_if_slow(
      first, end, block.count(),
      [&](std::size_t from, std::size_t to) { join(total_of(from, to)); }, total_of, join);
  return *total;  // NOLINT(bugprone-unchecked-optional-access): no share is empty.
}

/// A user's function or operator may be slow, or slow on some rows.
template <class Total, class Op, class Transform, class... Elements, class Block,
          std::enable_if_t<
              kind_of<Op> == operator_kind::none || !std::is_same_v<Transform, unchanged>, int> = 0>
LANEWISE_DEVICE_INLINE void cpu_loop(
    const reduce_kernel<operator_fold<Total, Op, Transform>, Elements...>& kernel,
    const Block& block) {
  per_lane<Total, tuning::reduce_lanes> totals;
  if constexpr (operator_fold<Total, Op, Transform>::is_order_free) {
    if (kernel.tiles.is_contiguous()) {
      totals[0] = fold_any_way(kernel, block);
      finish_fold(block, kernel.how, kernel.memory, totals, 1);
      return;
    }
  }
  finish_fold(block, kernel.how, kernel.memory, totals,
              kernel.fold_tiles(helped_block<Block>{block, kernel.tiles.count()}, totals));
}

template <class... Elements, class Total, class Op, class Transform>
void launch_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op,
                   const Transform& transform, init_use use) {
  launch_fold<Elements...>(caller, job,
                           operator_fold<Total, Op, Transform>{init, op, transform, use});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
