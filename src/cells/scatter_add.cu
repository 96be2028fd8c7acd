// `scatter_add_from`. Integers add up the same in any order as they are. Floating-point numbers
// take three steps: find the largest that each cell gets, add them all in fixed point at that
// scale, and round the sum together with the cell's old value.
#include <cstdint>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>

#include "cells/hot_cell_survey.hpp"
#include "cells/scatter_add.hpp"
#include "cells/tally.hpp"
#include "movement/launchers.hpp"
#include "reductions/rounding.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A GPU has no atomics on less than 4 bytes.
template <class Value, class Sum = integer_sums<1, decltype(Value{} + 0U)>>
struct integer_tally : plain_tally<Value, Sum> {
  static LANEWISE_DEVICE_INLINE Sum amount_for(Sum* /*cell*/, Value number, int /*known*/) {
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
  static LANEWISE_DEVICE_INLINE cell_scale of(Float number) {
    using format = float_bits<Float>;
    const format bits(number);
    if (bits.is_finite()) {
      return {static_cast<std::uint32_t>(bits.place()) + 1};
    }
    return {(format::points_up(bits.tops()) ? points_up : 0) |
            (format::points_down(bits.tops()) ? points_down : 0)};
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_zero() const { return code == 0; }
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_finite() const { return code < points_up; }

  template <class Float>
  [[nodiscard]] LANEWISE_DEVICE_INLINE fixed_scale<Float> scale() const {
    return fixed_scale<Float>::for_largest(static_cast<int>(code) - 1);
  }

  /// Once a sign is noted, the bits below it mean nothing.
  [[nodiscard]] LANEWISE_DEVICE_INLINE cell_scale with(cell_scale other) const {
    return {((code | other.code) & (points_up | points_down)) |
            (code < other.code ? other.code : code)};
  }

  LANEWISE_DEVICE_INLINE void take_in(cell_scale other) {
    if (!other.is_finite()) {
      atomic_or(&code, other.code);
    } else if (other.code != 0) {
      atomic_raise(&code, other.code);
    }
  }
};

template <class Float>
struct scale_tally : plain_tally<Float, cell_scale> {
  using cell = cell_scale;

  static LANEWISE_DEVICE_INLINE cell prepare(const cell* own, std::size_t /*index*/) {
    return {recent_value(&own->code)};
  }

  /// Most numbers change nothing, and a read is cheaper than an update.
  static LANEWISE_DEVICE_INLINE cell amount_for(cell* /*own*/, Float number, cell known) {
    const cell own = cell::of(number);
    return own.code > known.code || !own.is_finite() ? own : cell{};
  }
};

template <class Float>
struct scaled_tally : plain_tally<Float, fixed_cell<Float>> {
  using cell = fixed_cell<Float>;
  static constexpr bool starts_at_end = true;  // Where the pass before has left pairs in the cache.

  const cell_scale* scales;

  LANEWISE_DEVICE_INLINE cell_scale prepare(const cell* /*own*/, std::size_t index) const {
    return scales[index];
  }

  static LANEWISE_DEVICE_INLINE cell amount_for(cell* /*own*/, Float number, cell_scale known) {
    return known.is_finite() ? known.scale<Float>().round(number) : cell{};
  }
};

/// Zeroed scratch for each of the target's cells or, where few are named, for each slot of a table
/// of those. So time and memory follow the lesser of the cells and the values.
class cell_scratch {
 public:
  cell_scratch(const call_frame& frame, std::size_t cell_count, value_pairs& pairs,
               std::size_t cell_bytes) {
    const bool is_sparse = pairs.indices.size < cell_count / tuning::sparse_cells_per_value;
    count_ = is_sparse ? index_table::slots_for(pairs.indices.size) : cell_count;
    const std::size_t own_bytes = round_up(count_ * cell_bytes, sizeof(std::uint64_t));
    const std::size_t bytes = own_bytes + (is_sparse ? count_ * sizeof(std::uint64_t) : 0);
    room_ = frame.borrow(bytes);
    launch_zero<std::uint32_t>(frame.caller(), room_.data(), bytes);
    if (is_sparse) {
      pairs.slots = {reinterpret_cast<std::uint64_t*>(room_.data() + own_bytes), count_};
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  /// A `T` for each cell, after those that take `bytes_before` of each.
  template <class T>
  [[nodiscard]] T* part(std::size_t bytes_before) const {
    return reinterpret_cast<T*>(room_.data() + count_ * bytes_before);
  }

 private:
  loan room_;
  std::size_t count_ = 0;
};

/// The target's number for a cell of the scratch that has had a value.
template <class Number>
struct target_cells {
  Number* numbers;
  index_table slots;

  LANEWISE_DEVICE_INLINE Number& operator[](std::size_t cell) const {
    return numbers[slots.slot_count > 0 ? slots.index_in(cell) : cell];
  }
};

template <class Integer>
struct narrow_finisher {
  target_cells<Integer> numbers;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t cell, std::uint32_t sum) const {
    if (sum != 0) {
      numbers[cell] = static_cast<Integer>(numbers[cell] + sum);
    }
  }
};

template <class Integer>
void add_integers(const call_frame& frame, const range& cells, value_pairs pairs) {
  const call& caller = frame.caller();
  const hot_cell_survey survey(frame, pairs);
  if constexpr (sizeof(Integer) >= sizeof(std::uint32_t)) {
    launch_tally(caller, pairs, cells.data, cells.size, integer_tally<Integer>{});
  } else {
    const cell_scratch room(frame, cells.size, pairs, sizeof(std::uint32_t));
    auto* const sums = room.part<std::uint32_t>(0);
    launch_tally(caller, pairs, sums, room.count(), integer_tally<Integer>{});
    launch_map(caller, room.count(), sums,
               narrow_finisher<Integer>{{reinterpret_cast<Integer*>(cells.data), pairs.slots}});
  }
}

/// A cell's sum, with room for any number of values: `carries` counts in 2^60 of its top word's
/// units.
template <class Float>
struct cell_sums {
  static constexpr int top = std::is_same_v<Float, float> ? 0 : 1;

  fixed_cell<Float>* sums;
  std::int16_t* carries;  // Null if the words alone have room.

  [[nodiscard]] LANEWISE_DEVICE_INLINE int128 quanta(std::size_t cell) const {
    return quanta_in(sums[cell]) +
           (carries == nullptr ? 0 : carries[cell] * (int128{1} << carry_place));
  }

  /// Makes room in a cell's words for another slice of the values.
  LANEWISE_DEVICE_INLINE void operator()(std::size_t cell, cell_scale /*unused*/) const {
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
  target_cells<Float> numbers;
  cell_sums<Float> sums;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t cell, cell_scale added) const {
    if (added.is_zero()) {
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
void launch_floating_adds(const call_frame& frame, const range& cells, const range& values,
                          const range& indices, std::size_t slice_size) {
  const call& caller = frame.caller();
  constexpr std::size_t sum_bytes = sizeof(fixed_cell<Float>);
  const std::size_t carry_bytes = values.size > slice_size ? sizeof(std::int16_t) : 0;
  value_pairs pairs = value_pairs::of(values, indices);
  const hot_cell_survey survey(frame, pairs);
  const cell_scratch room(frame, cells.size, pairs, sum_bytes + sizeof(cell_scale) + carry_bytes);
  auto* const scales = room.part<cell_scale>(sum_bytes);
  const cell_sums<Float> sums{
      room.part<fixed_cell<Float>>(0),
      carry_bytes > 0 ? room.part<std::int16_t>(sum_bytes + sizeof(cell_scale)) : nullptr};

  launch_tally(caller, pairs, scales, room.count(), scale_tally<Float>{});
  for (std::size_t done = 0; done < values.size; done += slice_size) {
    if (done > 0) {
      launch_map(caller, room.count(), scales, sums);
    }
    launch_tally(caller, pairs.part(done, slice_size), sums.sums, room.count(),
                 scaled_tally<Float>{{}, scales});
  }
  launch_map<1>(
      caller, room.count(), scales,
      floating_finisher<Float>{{reinterpret_cast<Float*>(cells.data), pairs.slots}, sums});
}

template void launch_floating_adds<float>(const call_frame&, const range&, const range&,
                                          const range&, std::size_t);
template void launch_floating_adds<double>(const call_frame&, const range&, const range&,
                                           const range&, std::size_t);

namespace {

constexpr const char* scatter_add_name = "scatter_add_from";

void launch_adds(const call_frame& frame, const range& cells, scalar_type type, const range& values,
                 const range& indices) {
  if (type.kind == scalar_kind::floating) {
    with_type_of_size<float, double>(type.bytes, [&](auto number) {
      launch_floating_adds<decltype(number)>(frame, cells, values, indices, values_between_carries);
    });
  } else {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
        type.bytes, [&](auto number) {
          add_integers<decltype(number)>(frame, cells, value_pairs::of(values, indices));
        });
  }
}

}  // namespace

void scatter_add(target cells, scalar_type type, const range& values, const positions& indices) {
  add_values(scatter_add_name, cells, values, indices,
             [&](const call_frame& frame) { launch_adds(frame, cells, type, values, indices); });
}

void scatter_add_one(target cells, scalar_type type, const void* value, const positions& indices) {
  add_values(scatter_add_name, cells, indices, indices, [&](const call_frame& frame) {
    const loan one = frame.borrow({1, type.bytes});
    launch_fill(frame.caller(), {&one.elements(), 1}, {&value, 1});
    launch_adds(frame, cells, type, {one.data(), indices.size, type.bytes, {}, 0}, indices);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
