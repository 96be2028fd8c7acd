// How every reduction reads its rows, in an order that depends on the length and the types alone.
//
// A lane takes a group of neighbouring rows, one word of the widest column, so a warp loads 512
// neighbouring bytes at a time. A stripe is a group for each lane, and a tile is a few stripes.
// Groups are counted from the first row and not from an aligned address, which would make the
// order depend on the offset. An unaligned lane loads the two aligned words around its own and
// shifts them. A block takes every `count()`-th tile.
//
// A `Fold` says what becomes of the rows. It has:
//
//   static constexpr bool is_light;            as for a kernel
//   share map(int place, const Elements&...)   one row, at that place in its tile
//   share operator()(share, share)
//   share map_word(int place, word)            optional: a whole group of one column at once
#pragma once

#include <algorithm>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/reductions/tuning.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Fold, class = void>
inline constexpr bool maps_words = false;
template <class Fold>
inline constexpr bool
    maps_words<Fold, std::void_t<decltype(std::declval<const Fold&>().map_word(0, word{}))>> = true;

/// Some columns of one length.
template <std::size_t Count>
struct column_table {
  strided<const std::byte> columns[Count];
  std::size_t size;

  static column_table of(list<const range> inputs) {
    column_table table{{}, inputs[0].size};
    std::transform(inputs.begin(), inputs.end(), table.columns,
                   [](const range& input) { return input.elements(); });
    return table;
  }
};

/// A block for each tile while they are few, and then for each `tiles_per_block`.
LANEWISE_HOST_DEVICE inline std::size_t blocks_for_tiles(std::size_t count,
                                                         std::size_t tiles_per_block) {
  const std::size_t few = lesser(count, tuning::reduce_least_blocks);
  const std::size_t many = cuda::ceil_div(count, tiles_per_block);
  return few < many ? many : few;
}

struct every_tile {
  LANEWISE_DEVICE_INLINE bool operator()(std::size_t /*first*/) const { return true; }
};

// NOLINTBEGIN(modernize-use-nodiscard): nvcc 12.9 refuses it on a result that is `auto`.

/// A lane has about `Loads` loads in flight.
template <int Lanes, int Loads, class... Elements>
class row_tiles {
  static constexpr int column_count = sizeof...(Elements);
  static constexpr int widest = static_cast<int>(std::max({sizeof(Elements)...}));
  static constexpr bool packs_words = ((word_bytes % sizeof(Elements) == 0) && ...);
  static constexpr bool can_shift = packs_words && ((sizeof(Elements) == widest) && ...);
  static constexpr int group_size = packs_words ? word_bytes / widest : 1;
  static constexpr int stripes = std::max(1, Loads / column_count);
  static constexpr int stripe_size = Lanes * group_size;

  using block_type = block<Lanes>;
  using every_column = std::index_sequence_for<Elements...>;

 public:
  static constexpr int tile_size = stripes * stripe_size;

  column_table<column_count> table;
  int head_rows = 0;  ///< Those that `drop_head` took out of the table.

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t count() const {
    return cuda::ceil_div(table.size, tile_size);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t block_count(std::size_t tiles_per_block) const {
    return blocks_for_tiles(count(), tiles_per_block);
  }

  /// For each of the block's tiles, calls `add(lane, share, first)` on the lanes that get a row of
  /// it, where `first` is the tile's first row and `fold_for(lane)` the lane's `Fold`. Returns how
  /// many lanes got one of the first tile.
  template <class Block, class FoldFor, class Add>
  LANEWISE_DEVICE_INLINE int fold(const Block& block, FoldFor fold_for, Add add) const {
    const std::size_t start = std::size_t{block.index()} * tile_size;
    const std::size_t stride = std::size_t{block.count()} * tile_size;
    const bool is_dense = is_contiguous();
    const bool is_direct = is_dense && is_aligned(every_column{});

    for (std::size_t first = start; first < table.size; first += stride) {
      const std::size_t left = table.size - first;
      const std::size_t next = left >= stride + tile_size ? first + stride : first;
      const auto add_whole = [&](auto shifted) {
        block.each_lane(Lanes, [&](int lane) {
          block_type::expect(table.columns[0][next + lane * stripes * group_size]);
          add(lane,
              fold_whole<decltype(shifted)::value>(fold_for(lane), first, lane, every_column{}),
              first);
        });
      };

      if (is_direct && left >= tile_size) {
        add_whole(std::false_type{});
      } else if (can_shift && is_dense && first > 0 && left >= tile_size + group_size) {
        // The aligned words at both ends of the tile lie within the range.
        add_whole(std::bool_constant<can_shift>{});
      } else {
        const int size = size_of_tile(left);
        block.each_lane(lanes_for(size), [&](int lane) {
          add(lane, fold_singly(fold_for(lane), first, lane, size), first);
        });
      }
    }
    return lanes_for(size_of_tile(table.size - start));
  }

  /// For a CPU's loop over contiguous columns: folds a run of neighbouring tiles, and the head in
  /// the first block. Calls `add(share, first)` for each, where `first` counts the head's rows too.
  /// It passes over a tile unless `may_matter` holds for that `first`.
  template <class Fold, class Add, class Filter = every_tile>
  LANEWISE_DEVICE_INLINE void fold_serially(const block_type& block, const Fold& how, Add add,
                                            Filter may_matter = {}) const {
    const auto own = block.share_of(count());
    const std::size_t start = own.first * tile_size;
    const std::size_t end = own.second * tile_size;
    block.once([&] {
      for (std::size_t first = start; first < end; first += tile_size) {
        if (may_matter(head_rows + first)) {
          const int size = size_of_tile(table.size - first);
          auto share = map_row<true>(how, first, 0, every_column{});
          for (int place = 1; place < size; ++place) {
            share = how(share, map_row<true>(how, first, place, every_column{}));
          }
          add(share, head_rows + first);
        }
      }
    });
    fold_head(
        block, [&](int /*lane*/) -> const Fold& { return how; },
        [&](int /*lane*/, const auto& share) { add(share, 0); });
  }

  /// For a CPU's loop. `row` counts the head's rows too.
  template <bool Contiguous, class Fold>
  LANEWISE_DEVICE_INLINE auto map_any_row(const Fold& how, std::size_t row) const {
    return map_row<Contiguous>(how, row - head_rows, 0, every_column{});
  }

  /// For a reader that need not keep to the order: gives up the rows before the first column's
  /// first whole line, which saves shifting. A table of less than two tiles keeps them.
  void drop_head() {
    const strided<const std::byte> leader = table.columns[0];
    if (leader.pitch < 0 || table.size < 2 * tile_size) {
      return;
    }
    head_rows = static_cast<int>(distance_to(leader.first, tuning::line_bytes) / leader.pitch);
    for (strided<const std::byte>& column : table.columns) {
      column.first += head_rows * column.pitch;
    }
    table.size -= static_cast<std::size_t>(head_rows);
  }

  /// Calls `add(lane, share)` for each of those rows, as if they were a tile, in the first block.
  template <class FoldFor, class Add>
  LANEWISE_DEVICE_INLINE void fold_head(const block_type& block, FoldFor fold_for, Add add) const {
    static_assert(tuning::line_bytes <= Lanes && tuning::line_bytes <= tile_size);
    block.each_lane(block.index() == 0 ? head_rows : 0, [&](int lane) {
      add(lane, map_row<false>(fold_for(lane), -static_cast<std::size_t>(head_rows), lane,
                               every_column{}));
    });
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_contiguous() const {
    int column = 0;
    return ((table.columns[column++].pitch == sizeof(Elements)) && ...);
  }

 private:
  template <std::size_t... Is>
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_aligned(std::index_sequence<Is...> /*all*/) const {
    return !packs_words ||
           ((bytes_past(table.columns[Is].first, group_size * sizeof(Elements)) == 0) && ...);
  }

  template <class Element, bool Contiguous>
  [[nodiscard]] LANEWISE_DEVICE_INLINE const std::byte* address(int column, std::size_t first,
                                                                int place) const {
    const strided<const std::byte>& elements = table.columns[column];
    return Contiguous ? elements.first + first * sizeof(Element) + place * sizeof(Element)
                      : elements[first + place];
  }

  template <bool Contiguous, class Fold, std::size_t... Is>
  LANEWISE_DEVICE_INLINE auto map_row(const Fold& how, std::size_t first, int place,
                                      std::index_sequence<Is...> /*all*/) const {
    if constexpr (packs_words) {
      return how.map(place, block_type::template load<Elements>(
                                address<Elements, Contiguous>(Is, first, place))...);
    } else {  // No copies, since the elements may be large.
      return how.map(place, read_element(*reinterpret_cast<const Elements*>(
                                address<Elements, Contiguous>(Is, first, place)))...);
    }
  }

  /// A column's part of a group, at the front of a word.
  template <class Element, bool Shifted>
  [[nodiscard]] LANEWISE_DEVICE_INLINE word load_group(int column, std::size_t first,
                                                       int place) const {
    const std::byte* const group = address<Element, true>(column, first, place);
    if constexpr (Shifted) {
      return block_type::load_shifted(group, bytes_past(table.columns[column].first, word_bytes));
    } else {
      const auto loaded = block_type::template load<piece<group_size * sizeof(Element)>>(group);
      word front{};
      memcpy(&front, &loaded, sizeof loaded);
      return front;
    }
  }

  /// A lane's share of a whole tile: each stripe's group, and then the stripes.
  template <bool Shifted, class Fold, std::size_t... Is>
  LANEWISE_DEVICE_INLINE auto fold_whole(const Fold& how, std::size_t first, int lane,
                                         std::index_sequence<Is...> all) const {
    const auto place_in = [&](int stripe) { return stripe * stripe_size + lane * group_size; };
    if constexpr (!packs_words) {
      return fold_unrolled<stripes>(how, stripes, [&](int stripe) {
        return map_row<true>(how, first, place_in(stripe), all);
      });
    } else {
      word groups[stripes][column_count];  // All are in flight before the first is used.
      LANEWISE_UNROLL
      for (int stripe = 0; stripe < stripes; ++stripe) {
        ((groups[stripe][Is] = load_group<Elements, Shifted>(Is, first, place_in(stripe))), ...);
      }
      if constexpr (!Fold::is_light) {
        block_type::start_loads();
      }
      return fold_unrolled<stripes>(how, stripes, [&](int stripe) {
        return fold_group(how, place_in(stripe), groups[stripe], all);
      });
    }
  }

  template <class Fold, std::size_t... Is>
  static LANEWISE_DEVICE_INLINE auto fold_group(const Fold& how, int place, const word* group,
                                                std::index_sequence<Is...> /*all*/) {
    if constexpr (maps_words<Fold>) {
      return how.map_word(place, *group);
    } else {
      return fold_unrolled<group_size>(how, group_size, [&](int i) {
        return how.map(place + i, element_of<Elements>(group[Is], i)...);
      });
    }
  }

  /// The same share in the same order, read a row at a time, of a tile of `size` rows.
  template <class Fold>
  LANEWISE_DEVICE_INLINE auto fold_singly(const Fold& how, std::size_t first, int lane,
                                          int size) const {
    const auto fold_from = [&](int place) {
      return fold_unrolled<group_size>(how, size - place, [&](int i) {
        return map_row<false>(how, first, place + i, every_column{});
      });
    };

    if constexpr (stripes > tuning::unfetched_stripes) {
      LANEWISE_NO_UNROLL
      for (int place = lane * group_size + stripe_size; place < size; place += stripe_size) {
        for (const strided<const std::byte>& column : table.columns) {
          block_type::prefetch(column[first + place]);
        }
      }
    }
    auto share = fold_from(lane * group_size);
    LANEWISE_NO_UNROLL
    for (int place = lane * group_size + stripe_size; place < size; place += stripe_size) {
      share = how(share, fold_from(place));
    }
    return share;
  }

  /// Folds `Most` shares, or the first `count` if that is fewer.
  template <int Most, class Fold, class ShareAt>
  static LANEWISE_DEVICE_INLINE auto fold_unrolled(const Fold& how, int count, ShareAt share_at) {
    auto share = share_at(0);
    LANEWISE_UNROLL
    for (int i = 1; i < Most; ++i) {
      if (i < count) {
        share = how(share, share_at(i));
      }
    }
    return share;
  }

  static LANEWISE_DEVICE_INLINE int size_of_tile(std::size_t left) {
    return static_cast<int>(lesser<std::size_t>(left, tile_size));
  }

  static LANEWISE_DEVICE_INLINE int lanes_for(int size) {
    return lesser(cuda::ceil_div(size, group_size), Lanes);
  }
};

// NOLINTEND(modernize-use-nodiscard)

}  // namespace detail
LANEWISE_END_NAMESPACE
