// The least and greatest elements, and where they are. Numbers are compared as integer keys.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <cuda/std/limits>
#include <lanewise/detail/types/float_format.hpp>
#include <type_traits>

#include "reductions/scalar_folds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The type whose bits a stand-in for half precision has.
template <class Element>
using format_of = std::conditional_t<
    sizeof(Element) != 2, Element,
    std::conditional_t<std::is_same_v<Element, half_precision<scalar_kind::half>>, __half,
                       __nv_bfloat16>>;

template <class Element, bool IsInteger = std::is_integral_v<Element>>
struct ordering {
  using key = decltype(+Element{});
  static constexpr key highest = cuda::std::numeric_limits<Element>::max();
  static constexpr key lowest = std::is_signed_v<Element> ? ~highest : 0;

  static LANEWISE_HOST_DEVICE key key_of(Element element) { return element; }
  static LANEWISE_HOST_DEVICE std::uint64_t bits_of(key number) { return number; }
  static LANEWISE_DEVICE_INLINE bool is_nan(key /*number*/) { return false; }
};

template <class Element>
struct ordering<Element, false> : float_order<sizeof(Element), infinity_bits<format_of<Element>>> {
  using key = typename ordering::float_order::key;

  static LANEWISE_DEVICE_INLINE key key_of(Element element) {
    return ordering::float_order::key_of(&element);
  }
  static LANEWISE_HOST_DEVICE std::uint64_t bits_of(key number) { return ordering::turn(number); }
};

template <class Element>
struct extremes_fold {
  using order = ordering<Element>;
  struct total {
    typename order::key least;
    typename order::key greatest;
  };
  static constexpr bool is_light = sizeof(Element) < sizeof(std::uint64_t);
  static constexpr bool is_order_free = true;
  static constexpr std::size_t max_blocks = tuning::search_max_blocks;

  static LANEWISE_DEVICE_INLINE total map(int /*place*/, Element element) {
    return {order::key_of(element), order::key_of(element)};
  }

  static LANEWISE_DEVICE_INLINE total widen(total share, std::size_t /*first*/) { return share; }

  LANEWISE_DEVICE_INLINE total operator()(total a, total b) const {
    return {lesser(a.least, b.least), a.greatest < b.greatest ? b.greatest : a.greatest};
  }

  static LANEWISE_DEVICE_INLINE void store(void* result, total found) {
    auto* const bits = static_cast<std::uint64_t*>(result);
    bits[0] = order::bits_of(order::is_nan(found.greatest) ? found.greatest : found.least);
    bits[1] = order::bits_of(order::is_nan(found.least) ? found.least : found.greatest);
  }
};

/// The least key within a tile, and the first place that has it.
template <class Key, bool IsNarrow>
struct least_in_tile {
  static constexpr Key lowest = cuda::std::numeric_limits<Key>::min();
  Key own_key;
  int own_place;

  static LANEWISE_DEVICE_INLINE least_in_tile of(Key key, int place) { return {key, place}; }
  [[nodiscard]] LANEWISE_DEVICE_INLINE Key key() const { return own_key; }
  [[nodiscard]] LANEWISE_DEVICE_INLINE int place() const { return own_place; }

  [[nodiscard]] LANEWISE_DEVICE_INLINE least_in_tile then(least_in_tile later) const {
    return later.own_key < own_key ? later : *this;
  }
};

/// For one and two bytes both fit in an `int`, or comparing would be slower than the memory.
template <>
struct least_in_tile<int, true> {
  static constexpr int place_bits = 15;
  static constexpr int lowest = -(1 << 16);
  static_assert(row_tiles<tuning::reduce_lanes, tuning::reduce_loads_per_lane, char>::tile_size <=
                1 << place_bits);
  int both;

  static LANEWISE_DEVICE_INLINE least_in_tile of(int key, int place) {
    return {key * (1 << place_bits) + place};
  }
  [[nodiscard]] LANEWISE_DEVICE_INLINE int key() const { return both >> place_bits; }
  [[nodiscard]] LANEWISE_DEVICE_INLINE int place() const { return both & ((1 << place_bits) - 1); }

  [[nodiscard]] LANEWISE_DEVICE_INLINE least_in_tile then(least_in_tile later) const {
    return {lesser(both, later.both)};
  }
};

/// Finds the first least key. The greatest is the least once all bits are flipped.
template <class Element>
struct position_fold {
  using order = ordering<Element>;
  using key = typename order::key;
  using share = least_in_tile<key, sizeof(Element) <= 2>;
  struct total {
    key least;
    std::uint64_t index;
  };
  static constexpr bool is_light = false;
  static constexpr bool is_order_free = true;
  static constexpr std::size_t max_blocks = tuning::search_max_blocks;

  key flip;
  key minus_zero;  // The key that it counts as: its own, which is -1, or that of +0.

  [[nodiscard]] LANEWISE_DEVICE_INLINE key rank_of(key own) const {
    return (std::is_floating_point_v<Element> && own == static_cast<key>(-1) ? minus_zero : own) ^
           flip;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE share map(int place, Element element) const {
    const key own = order::key_of(element);
    return share::of(order::is_nan(own) ? share::lowest : rank_of(own), place);
  }

  static LANEWISE_DEVICE_INLINE total widen(share found, std::size_t first) {
    return {found.key(), first + found.place()};
  }

  LANEWISE_DEVICE_INLINE share operator()(share a, share b) const { return a.then(b); }

  LANEWISE_DEVICE_INLINE total operator()(total a, total b) const {
    return b.least < a.least || (b.least == a.least && b.index < a.index) ? b : a;
  }

  static LANEWISE_DEVICE_INLINE void store(void* result, total found) {
    *static_cast<std::uint64_t*>(result) = found.index;
  }
};

/// Whether the tile from row `first` has a NaN, or a key that beats `best`. It is one comparison
/// each, which pays where a CPU has no vectors for them.
template <class Element>
LANEWISE_DEVICE_INLINE bool can_beat(const reduce_kernel<position_fold<Element>, Element>& kernel,
                                     std::size_t first, typename ordering<Element>::key best) {
  using order = ordering<Element>;
  const std::uint64_t least_idle = kernel.how.flip == 0 ? best : order::lowest;
  const std::uint64_t most_idle = kernel.how.flip == 0 ? order::highest : ~best;
  const auto& table = kernel.tiles.table;
  const std::size_t row = first - kernel.tiles.head_rows;
  const auto* const tile = reinterpret_cast<const Element*>(table.columns[0][row]);
  return std::any_of(tile, tile + lesser<std::size_t>(table.size - row, kernel.tiles.tile_size),
                     [=](const Element& element) {
                       return order::key_of(element) - least_idle > most_idle - least_idle;
                     });
}

/// A CPU finds extremes far sooner than their places, so it looks for the place in one tile only.
template <class Element, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const reduce_kernel<position_fold<Element>, Element>& kernel,
                                     const Block& block) {
  using order = ordering<Element>;
  using fold = position_fold<Element>;
  typename fold::total best{cuda::std::numeric_limits<typename order::key>::max(), UINT64_MAX};
  if (kernel.tiles.is_contiguous()) {
    const auto note = [&](auto found, std::size_t first) {
      const bool has_nan = order::is_nan(found.least) || order::is_nan(found.greatest);
      const auto least =
          lesser(kernel.how.rank_of(found.least), kernel.how.rank_of(found.greatest));
      best = kernel.how(best, typename fold::total{has_nan ? fold::share::lowest : least, first});
    };
    kernel.tiles.fold_serially(block, extremes_fold<Element>{}, note, [&](std::size_t first) {
      if constexpr (sizeof(Element) == sizeof(std::uint64_t)) {
        return best.index == UINT64_MAX || can_beat(kernel, first, best.least);
      } else {
        return true;
      }
    });
  }
  fold_on_cpu(kernel, block, [&](std::size_t first) { return first == best.index; });
}

}  // namespace

std::array<std::uint64_t, 2> find_extremes(const char* operation, const range& column,
                                           scalar_type type) {
  std::array<std::uint64_t, 2> found{};
  with_scalar(type, [&](auto element) {
    using element_type = decltype(element);
    using keys = ordering<element_type>;
    found = {keys::bits_of(keys::highest), keys::bits_of(keys::lowest)};
    const auto launch = [](const call& caller, const reduce_job& job) {
      launch_fold<element_type>(caller, job, extremes_fold<element_type>{});
    };
    reduce_to_host(operation, {{&column, 1}, found.data(), sizeof found, sizeof found[0], launch});
  });
  return found;
}

std::size_t find_position(const char* operation, const range& column, scalar_type type,
                          bool of_greatest, search_rules rules) {
  const bool is_thrusts = rules == search_rules::thrusts;
  std::uint64_t index = column.size;
  const auto launch = [&](const call& caller, const reduce_job& job) {
    with_scalar(type, [&](auto element) {
      using fold = position_fold<decltype(element)>;
      using key = typename fold::key;
      launch_fold<decltype(element)>(
          caller, job,
          fold{static_cast<key>(of_greatest ? -1 : 0), static_cast<key>(is_thrusts ? 0 : -1)});
    });
  };
  reduce_to_host(operation, {{&column, 1}, &index, sizeof index, sizeof index, launch},
                 is_thrusts ? wait_for::stream : wait_for::results);
  return index;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
