// The reduction: one launch, whose order of operations depends on the length and the types alone.
//
// A tile is a few rows of words, and a lane takes one word of each row, so a warp loads 512
// neighbouring bytes at a time. Words are counted from the first element and not from an aligned
// address, which would make the result depend on the offset. An unaligned lane loads the two
// aligned words around its own and shifts them. A block folds every `count()`-th tile, and the
// block that finishes last folds the blocks' totals.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/element.hpp>
#include <lanewise/detail/operator_traits.hpp>
#include <lanewise/detail/reduce_job.hpp>
#include <lanewise/detail/tuning.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Writes a reduction's result as it is.
struct store_unchanged {
  template <class Total>
  LANEWISE_DEVICE void operator()(void* result, const Total& total) const {
    *static_cast<Total*>(result) = total;
  }
};

/// `Share` holds a lane's part of one tile, at most all of it. It may be narrower than `Total`
/// where that is exact.
template <class Element, class Total, class Op, class Share = Total, class Store = store_unchanged>
struct reduce_kernel {
  static constexpr int lanes = tuning::reduce_lanes;
  static constexpr bool is_light =
      kind_of<Op> == operator_kind::plus && std::is_arithmetic_v<Total>;
  static constexpr int rows = tuning::reduce_loads_per_lane;
  static constexpr bool packs_words = word_bytes % sizeof(Element) == 0;
  static constexpr int group_size =
      packs_words ? static_cast<int>(word_bytes / sizeof(Element)) : 1;
  static constexpr int row_size = lanes * group_size;
  static constexpr int tile_size = rows * row_size;

  using block_type = block<lanes>;
  using lane_totals = per_lane<Total, lanes>;
  struct shared_storage {};

  reduce_job job;
  Total init;
  Op op;
  Store store;

  void run(const call& caller) const {
    launch(
        caller, *this,
        std::min({tile_count(), tuning::reduce_max_blocks, scratch_partial_bytes / sizeof(Total)}));
  }

  LANEWISE_DEVICE void operator()(block_type block, shared_storage& /*unused*/) const {
    const auto fold_totals = [this](const Total& a, const Total& b) { return fold(a, b); };
    lane_totals totals;
    // Integers give one result in any order, and a CPU is fastest when it reads straight on.
    const bool is_serial = std::is_integral_v<Element> && std::is_integral_v<Total> && !coalesces();
    block.combine(totals, is_serial ? fold_serially(block, totals) : fold_tiles(block, totals),
                  fold_totals);

    if (block.count() > 1) {
      block.once([&] { static_cast<Total*>(job.partials)[block.index()] = totals[0]; });
      if (!block.arrives_last(job.arrivals)) {
        return;
      }
      block.combine(totals, fold_partials(block, totals), fold_totals);
    }
    block.once([&] { store(job.result, fold(init, totals[0])); });
  }

 private:
  template <class T>
  [[nodiscard]] LANEWISE_DEVICE T fold(T a, T b) const {
    Op callable = op;  // Neither a user's call operator nor its parameters need be const.
    return static_cast<T>(callable(a, b));
  }

  /// Folds the block's tiles. No identity is needed: a lane starts from its first element.
  /// Returns how many lanes got one.
  LANEWISE_DEVICE int fold_tiles(const block_type& block, lane_totals& totals) const {
    const std::size_t start = std::size_t{block.index()} * tile_size;
    const std::size_t stride = std::size_t{block.count()} * tile_size;
    const int shift = phase(job.data, word_bytes);

    for (std::size_t first = start; first < job.size; first += stride) {
      const Element* const tile = static_cast<const Element*>(job.data) + first;
      const std::size_t left = job.size - first;
      const Element* const next_tile = left >= stride + tile_size ? tile + stride : tile;
      const auto add = [&](int lane, const Share& share) {
        block.expect(next_tile + lane * rows * group_size);
        const auto total = convert<Total>(share);
        totals[lane] = first == start ? total : fold(totals[lane], total);
      };

      if (left >= tile_size && (shift == 0 || !packs_words)) {
        block.each_lane(lanes, [&](int lane) { add(lane, fold_whole<false>(tile, lane, 0)); });
      } else if (first > 0 && left >= tile_size + group_size) {
        // The aligned words at both ends of the tile lie within the range.
        block.each_lane(lanes, [&](int lane) { add(lane, fold_whole<true>(tile, lane, shift)); });
      } else {
        const int size = size_of_tile(left);
        block.each_lane(lanes_for(size), [&](int lane) { add(lane, fold_edge(tile, lane, size)); });
      }
    }
    return lanes_for(size_of_tile(job.size - start));
  }

  /// A lane's share of a whole tile: each row's group, and then the rows. No load depends on
  /// another, so they are in flight together.
  template <bool Shifted>
  LANEWISE_DEVICE Share fold_whole(const Element* tile, int lane, int shift) const {
    const auto fold_row = [&](int row) {
      const Element* const group = tile + row * row_size + lane * group_size;
      if constexpr (packs_words) {
        const auto* const address = reinterpret_cast<const std::byte*>(group);
        const word loaded = Shifted ? block_type::load_shifted(address, shift)
                                    : block_type::template load<word>(address);
        return fold_word(loaded);
      } else {
        return convert<Share>(*group);
      }
    };

    Share share = fold_row(0);
    LANEWISE_UNROLL
    for (int row = 1; row < rows; ++row) {
      share = fold(share, fold_row(row));
    }
    return share;
  }

  /// The same share in the same order, read an element at a time, of a tile of `size` elements.
  LANEWISE_DEVICE Share fold_edge(const Element* tile, int lane, int size) const {
    const auto fold_from = [&](int first) {
      return fold_group(size - first, [&](int i) {
        return block_type::template load<Element>(
            reinterpret_cast<const std::byte*>(tile + first + i));
      });
    };

    Share share = fold_from(lane * group_size);
    LANEWISE_NO_UNROLL
    for (int first = lane * group_size + row_size; first < size; first += row_size) {
      share = fold(share, fold_from(first));
    }
    return share;
  }

  [[nodiscard]] LANEWISE_DEVICE Share fold_word(const word& group) const {
    if constexpr (std::is_integral_v<Element> && sizeof(Element) == 1 &&
                  std::is_same_v<Share, int> && std::is_same_v<Op, plus>) {
      return sum_bytes<Element>(group);
    } else {
      return fold_group(group_size, [&](int i) {
        return from_bytes<Element>(reinterpret_cast<const std::byte*>(&group) +
                                   i * sizeof(Element));
      });
    }
  }

  /// Folds one group, or its first `count` elements if that is fewer.
  template <class ElementAt>
  LANEWISE_DEVICE Share fold_group(int count, ElementAt element_at) const {
    auto share = convert<Share>(element_at(0));
    LANEWISE_UNROLL
    for (int i = 1; i < group_size; ++i) {
      if (i < count) {
        share = fold(share, convert<Share>(element_at(i)));
      }
    }
    return share;
  }

  /// Lane 0 alone folds a run of neighbouring tiles. Returns that one lane has a total.
  LANEWISE_DEVICE int fold_serially(const block_type& block, lane_totals& totals) const {
    const std::size_t start = tile_count() * block.index() / block.count() * tile_size;
    const std::size_t end = tile_count() * (block.index() + 1) / block.count() * tile_size;
    block.once([&] {
      for (std::size_t first = start; first < end; first += tile_size) {
        const Element* const tile = static_cast<const Element*>(job.data) + first;
        const int size = size_of_tile(job.size - first);
        auto share = convert<Share>(tile[0]);
        for (int i = 1; i < size; ++i) {
          share = fold(share, convert<Share>(tile[i]));
        }
        totals[0] = first == start ? convert<Total>(share) : fold(totals[0], convert<Total>(share));
      }
    });
    return 1;
  }

  /// Deals the blocks' totals out to the lanes, and returns how many lanes got one.
  LANEWISE_DEVICE int fold_partials(const block_type& block, lane_totals& totals) const {
    const auto* const partials = static_cast<const Total*>(job.partials);
    const int count = static_cast<int>(block.count());
    const int busy_lanes = count < lanes ? count : lanes;
    block.each_lane(busy_lanes, [&](int lane) {
      totals[lane] = partials[lane];
      LANEWISE_NO_UNROLL
      for (int i = lane + lanes; i < count; i += lanes) {
        totals[lane] = fold(totals[lane], partials[i]);
      }
    });
    return busy_lanes;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t tile_count() const {
    return (job.size + tile_size - 1) / tile_size;
  }

  static LANEWISE_DEVICE int size_of_tile(std::size_t left) {
    return left < tile_size ? static_cast<int>(left) : tile_size;
  }

  static LANEWISE_DEVICE int lanes_for(int size) {
    return size < row_size ? (size + group_size - 1) / group_size : lanes;
  }
};

template <class Element, class Total, class Op>
void launch_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op) {
  reduce_kernel<Element, Total, Op>{job, init, op, {}}.run(caller);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
