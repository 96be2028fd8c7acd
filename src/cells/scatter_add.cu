// `scatter_add_from`. Integers add up the same in any order as they are. Floating-point numbers
// take three steps: find the largest that each cell gets, add them all in fixed point at that
// scale, and round the sum together with the cell's old value.
#include <cstdint>
#include <cuda/atomic>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>

#include "backend/scratch.hpp"
#include "cells/scatter_add.hpp"
#include "cells/tally.hpp"
#include "movement/launchers.hpp"
#include "reductions/rounding.hpp"
#include "rows/map_positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A GPU has no atomics on less than 4 bytes.
template <class Value>
struct integer_tally : plain_tally {
  using value = Value;
  using cell = integer_sums<1, decltype(Value{} + 0U)>;

  static LANEWISE_DEVICE cell amount_for(cell* /*into*/, Value number, int /*known*/) {
    return {{number}};
  }
};

/// What is known of the numbers that a cell gets: nothing, the place of the largest, or that some
/// are not finite.
struct cell_scale {
  static constexpr std::uint32_t points_up = 1U << 30;
  static constexpr std::uint32_t points_down = 1U << 31;

  std::uint32_t code;

  template <class Float>
  static LANEWISE_DEVICE cell_scale of(Float number) {
    using format = float_bits<Float>;
    const format bits(number);
    if (bits.is_finite()) {
      return {static_cast<std::uint32_t>(bits.place()) + 1};
    }
    return {(format::points_up(bits.tops()) ? points_up : 0) |
            (format::points_down(bits.tops()) ? points_down : 0)};
  }

  [[nodiscard]] LANEWISE_DEVICE bool is_finite() const { return code < points_up; }

  template <class Float>
  [[nodiscard]] LANEWISE_DEVICE fixed_scale<Float> scale() const {
    return fixed_scale<Float>::for_largest(static_cast<int>(code) - 1);
  }

  /// Once a sign is noted, the bits below it mean nothing.
  [[nodiscard]] LANEWISE_DEVICE cell_scale with(cell_scale other) const {
    return {((code | other.code) & (points_up | points_down)) |
            (code < other.code ? other.code : code)};
  }

  LANEWISE_DEVICE void take_in(cell_scale other) {
    if (!other.is_finite()) {
      atomic_or(&code, other.code);
    } else if (other.code != 0) {
      atomic_raise(&code, other.code);
    }
  }
};

template <class Float>
struct scale_tally : plain_tally {
  using value = Float;
  using cell = cell_scale;

  static LANEWISE_DEVICE cell prepare(const cell* own, std::size_t /*index*/) {
    return {recent_value(&own->code)};
  }

  /// Most numbers change nothing, and a read is cheaper than an update.
  static LANEWISE_DEVICE cell amount_for(cell* /*into*/, Float number, cell known) {
    const cell own = cell::of(number);
    return own.code > known.code || !own.is_finite() ? own : cell{};
  }
};

template <class Float>
struct scaled_tally : plain_tally {
  using value = Float;
  using cell = fixed_cell<Float>;
  static constexpr bool starts_at_end = true;  // Where the pass before has left pairs in the cache.

  const cell_scale* scales;

  LANEWISE_DEVICE cell_scale prepare(const cell* /*own*/, std::size_t index) const {
    return scales[index];
  }

  static LANEWISE_DEVICE cell amount_for(cell* /*into*/, Float number, cell_scale known) {
    return known.is_finite() ? known.scale<Float>().round(number) : cell{};
  }
};

/// The cells to visit: all of them or, where few are named, one for each index. A cell may then get
/// several visits at once.
struct cell_walk {
  position_list indices;  // None, for every cell.
  std::size_t count;

  static cell_walk over(std::size_t cell_count, const position_list& indices) {
    const bool is_sparse = indices.size < cell_count / tuning::sparse_cells_per_value;
    return is_sparse ? cell_walk{indices, indices.size} : cell_walk{{}, cell_count};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool repeats() const { return indices.data != nullptr; }
  LANEWISE_DEVICE std::size_t operator[](std::size_t i) const { return repeats() ? indices[i] : i; }

  /// Reads a cell's word in scratch, which only one of its visits finds to be other than zero.
  template <class Integer>
  LANEWISE_DEVICE Integer claim(Integer* number) const {
    return repeats() ? atomic_take(number) : *number;
  }
};

/// Scratch for each cell: `sum_words` of 32 bits and, after all of those, `scale_words`.
struct cell_scratch {
  std::uint32_t* words;
  std::size_t cell_count;
  std::size_t sum_words;
  std::size_t scale_words;

  [[nodiscard]] std::size_t bytes() const {
    return cell_count * (sum_words + scale_words) * sizeof *words;
  }
  [[nodiscard]] LANEWISE_HOST_DEVICE std::uint32_t* scales() const {
    return words + cell_count * sum_words;
  }

  void launch_erase(const call& caller, const cell_walk& walk) const {
    if (walk.repeats()) {
      launch_map(caller, walk.count, walk, *this);
    } else {
      launch_zero<std::uint32_t>(caller, words, bytes());
    }
  }

  /// Zeroes one cell's.
  LANEWISE_DEVICE void operator()(std::size_t /*step*/, std::size_t cell) const {
    for (std::size_t i = 0; i < sum_words + scale_words; ++i) {
      std::uint32_t& word = i < sum_words ? words[cell * sum_words + i] : scales()[cell];
      cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(word).store(
          0, cuda::memory_order_relaxed);
    }
  }
};

template <class Integer>
struct narrow_finisher {
  Integer* numbers;
  std::uint32_t* sums;
  cell_walk walk;

  LANEWISE_DEVICE void operator()(std::size_t /*step*/, std::size_t cell) const {
    if (const std::uint32_t sum = walk.claim(sums + cell); sum != 0) {
      numbers[cell] = static_cast<Integer>(numbers[cell] + sum);
    }
  }
};

template <class Integer>
void add_integers(const call& caller, const range& cells, const value_pairs& pairs) {
  if constexpr (sizeof(Integer) >= sizeof(std::uint32_t)) {
    launch_tally(caller, pairs, cells.data, cells.size, integer_tally<Integer>{});
  } else {
    const cell_walk walk = cell_walk::over(cells.size, pairs.indices);
    scratch_lease lease(caller);
    auto* const sums =
        reinterpret_cast<std::uint32_t*>(lease.reserve(cells.size * sizeof(std::uint32_t)).data);
    cell_scratch{sums, cells.size, 1, 0}.launch_erase(caller, walk);
    launch_tally(caller, pairs, sums, cells.size, integer_tally<Integer>{});
    launch_map(caller, walk.count, walk,
               narrow_finisher<Integer>{reinterpret_cast<Integer*>(cells.data), sums, walk});
  }
}

/// A cell's sum, with room for any number of values: `carries` counts in 2^60 of its top word's
/// units.
template <class Float>
struct cell_sums {
  static constexpr int top = std::is_same_v<Float, float> ? 0 : 1;

  fixed_cell<Float>* sums;
  std::int16_t* carries;  // Null if the words alone have room.

  [[nodiscard]] LANEWISE_DEVICE int128 quanta(std::size_t cell) const {
    return quanta_in(sums[cell]) +
           (carries == nullptr ? 0 : carries[cell] * (int128{1} << carry_place));
  }

  /// Makes room in a cell's words for another slice of the values.
  LANEWISE_DEVICE void operator()(std::size_t cell, std::size_t /*same*/) const {
    const int128 whole = quanta(cell);
    const auto rest = static_cast<uint128>(whole) & ((uint128{1} << carry_place) - 1);
    carries[cell] = static_cast<std::int16_t>(whole >> carry_place);
    sums[cell] = cell_of<Float>(static_cast<std::int64_t>(top == 0 ? rest : rest & UINT32_MAX),
                                static_cast<std::int64_t>(rest >> 32));
  }

 private:
  static constexpr int carry_place = 60 + 32 * top;
};

template <class Float>
struct floating_finisher {
  Float* numbers;
  cell_scale* scales;
  cell_sums<Float> sums;
  cell_walk walk;

  LANEWISE_DEVICE void operator()(std::size_t /*step*/, std::size_t cell) const {
    const cell_scale added{walk.claim(&scales[cell].code)};
    if (added.code == 0) {
      return;
    }
    const Float before = numbers[cell];
    const float_bits<Float> old(before);
    const cell_scale all = added.with(cell_scale::of(before));
    if (all.is_finite()) {
      const wide_number<Float> sum{sums.quanta(cell), added.scale<Float>().place};
      numbers[cell] = sum.plus({old.mantissa(), old.place()}).rounded();
    } else {
      numbers[cell] =
          unbounded_sum<Float>((all.code & all.points_up) != 0, (all.code & all.points_down) != 0);
    }
  }
};

}  // namespace

template <class Float>
void launch_floating_adds(const call& caller, const range& cells, const range& values,
                          const range& indices, std::size_t slice_size) {
  const value_pairs pairs = value_pairs::of(values, indices);
  const std::size_t carry_bytes = values.size > slice_size ? cells.size * sizeof(std::int16_t) : 0;
  const cell_walk walk =
      carry_bytes > 0 ? cell_walk{{}, cells.size} : cell_walk::over(cells.size, pairs.indices);
  cell_scratch room{nullptr, cells.size, sizeof(fixed_cell<Float>) / sizeof(std::uint32_t), 1};
  scratch_lease lease(caller);
  std::byte* const memory = lease.reserve(room.bytes() + carry_bytes).data;
  room.words = reinterpret_cast<std::uint32_t*>(memory);
  room.launch_erase(caller, walk);
  auto* const scales = reinterpret_cast<cell_scale*>(room.scales());
  const cell_sums<Float> sums{
      reinterpret_cast<fixed_cell<Float>*>(memory),
      carry_bytes > 0 ? launch_zero<std::int16_t>(caller, memory + room.bytes(), carry_bytes)
                      : nullptr};

  launch_tally(caller, pairs, scales, cells.size, scale_tally<Float>{});
  for (std::size_t done = 0; done < values.size; done += slice_size) {
    const std::size_t size = lesser(values.size - done, slice_size);
    if (done > 0) {
      launch_map(caller, walk.count, walk, sums);
    }
    launch_tally(caller, value_pairs::of(values.part(done, size), indices.part(done, size)), memory,
                 cells.size, scaled_tally<Float>{{}, scales});
  }
  launch_map<1>(caller, walk.count, walk,
                floating_finisher<Float>{reinterpret_cast<Float*>(cells.data), scales, sums, walk});
}

template void launch_floating_adds<float>(const call&, const range&, const range&, const range&,
                                          std::size_t);
template void launch_floating_adds<double>(const call&, const range&, const range&, const range&,
                                           std::size_t);

void scatter_add(target cells, scalar_type type, const range& values, const positions& indices) {
  add_pairs("scatter_add_from", cells, values, indices, [&](const call& caller) {
    if (type.kind == scalar_kind::floating) {
      with_type_of_size<float, double>(type.bytes, [&](auto number) {
        launch_floating_adds<decltype(number)>(caller, cells, values, indices,
                                               values_between_carries);
      });
    } else {
      with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
          type.bytes, [&](auto number) {
            add_integers<decltype(number)>(caller, cells, value_pairs::of(values, indices));
          });
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
