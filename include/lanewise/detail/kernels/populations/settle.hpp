// The last launch of an `update` (types/change_log.hpp). A lane moves one row. Neighbouring lanes
// take neighbouring rows from the end, or neighbouring slots, and the cache joins their writes.
//
// A birth may land on a row that has yet to move to its hole. So the lane that brings it moves that
// row first, and no lane waits for another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/populations.hpp>
#include <lanewise/detail/kernels/populations/tuning.hpp>
#include <lanewise/detail/tile/search.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/types/row_pointers.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Pairs the rows that stay beyond the new end with the holes before it, both in their order.
struct hole_finder {
  const parent_log& parents;
  std::size_t kept;
  int run_shift;

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_removed(std::size_t row) const {
    return (parents.removed[row / group_rows] >> row % group_rows & 1) != 0;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t hole_for(std::size_t row) const {
    const std::size_t number = row - kept - (removed_before(row) - removed_before(kept));
    const std::size_t group = partition_point(kept / group_rows, [&](std::size_t each) {
      return parents.removals.before(each + 1, run_shift) <= number;
    });
    std::uint32_t holes = parents.removed[group];
    for (std::size_t passed = parents.removals.before(group, run_shift); passed < number;
         ++passed) {
      holes &= holes - 1;
    }
    return group * group_rows + cuda::std::countr_zero(holes);
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t removed_before(std::size_t row) const {
    const std::size_t group = row / group_rows;
    return parents.removals.before(group, run_shift) +
           cuda::std::popcount(parents.removed[group] & ((1U << row % group_rows) - 1));
  }
};

/// One population's moves, for a multiple of `stripe_count` blocks.
template <class... Ts>
struct settlement {
  static constexpr int lanes = tuning::move_lanes;

  birth_log log;
  row_pointers<Ts...> rows;
  row_pointers<Ts...> slots;

  LANEWISE_DEVICE_INLINE void operator()(const move_block& block, const parent_log& parents) const {
    const std::size_t old_size = log.plan->old_size;
    const hole_finder holes{parents, log.plan->kept, log.plan->run_shift};
    const auto vacate = [&](std::size_t row) {
      if (row < old_size && !holes.is_removed(row)) {
        move(holes.hole_for(row), rows, row);
      }
    };
    const std::size_t new_size = holes.kept + log.plan->born;
    const unsigned stripe = block.index() % stripe_count;
    const std::size_t staged = log.plan->staged[stripe];

    share(block, block.index() / stripe_count, block.count() / stripe_count, 0, staged,
          [&](std::size_t turn) {
            const std::size_t slot = stripe * log.stripe_slots + turn;
            const std::uint64_t label = log.labels[slot];
            const std::size_t group = label & ((std::uint64_t{1} << parents.group_bits) - 1);
            const std::size_t row = holes.kept + log.births.before(group, holes.run_shift) +
                                    (label >> parents.group_bits);
            vacate(row);
            move(row, slots, slot);
          });
    // From the last block down, since the first have the births.
    share(block, block.count() - 1 - block.index(), block.count(), new_size, old_size, vacate);
  }

 private:
  template <class T>
  using held = std::conditional_t<sizeof(T) <= tuning::held_element_bytes, T, const T&>;

  /// Small elements are all loaded before the first is stored, so that the loads go together.
  LANEWISE_DEVICE_INLINE void move(std::size_t to, const row_pointers<Ts...>& source,
                                   std::size_t from) const {
    source.with_row(from, [&](const Ts&... elements) {
      rows.store(to, static_cast<held<Ts>>(read_element(elements))...);
    });
  }

  /// Calls `job(i)` for this block's share of `[first, end)`, as one of `count`.
  template <class Job>
  static LANEWISE_DEVICE_INLINE void share(const move_block& block, unsigned own, unsigned count,
                                           std::size_t first, std::size_t end, const Job& job) {
    for (first += std::size_t{own} * lanes; first < end; first += std::size_t{count} * lanes) {
      block.each_lane(static_cast<int>(lesser<std::size_t>(end - first, lanes)),
                      [&](int lane) { job(first + lane); });
    }
  }
};

template <class... Settlements>
struct settle_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  parent_log parents;
  cuda::std::tuple<Settlements...> parts;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    run_own_part(block, std::make_integer_sequence<unsigned, sizeof...(Settlements)>{});
  }

 private:
  template <unsigned... Is>
  LANEWISE_DEVICE_INLINE void run_own_part(const move_block& block,
                                           std::integer_sequence<unsigned, Is...> /*all*/) const {
    const unsigned each = block.count() / unsigned{sizeof...(Is)};
    ((block.index() / each == Is ? cuda::std::get<Is>(parts)(block.among(Is * each, each), parents)
                                 : void()),
     ...);
  }
};

template <class... Ts>
settlement<Ts...> settlement_of(type_list<Ts...> /*columns*/, const update_part& part) {
  return {part.log, row_pointers<Ts...>::of(part.rows), row_pointers<Ts...>::of(part.slots)};
}

/// Each of `Populations` is the `type_list` of a population's columns.
template <class... Populations>
void launch_settle(const call& caller, const parent_log& parents, list<const update_part> parts,
                   Populations... populations) {
  std::size_t most_slots = 1;
  for (const update_part& part : parts) {
    most_slots = std::max(most_slots, part.log.stripe_slots);
  }
  const std::size_t blocks =
      lesser(cuda::ceil_div(most_slots, tuning::settled_rows_per_block) * stripe_count,
             tuning::settle_blocks);
  std::size_t next = 0;
  launch(caller,
         settle_kernel<decltype(settlement_of(populations, parts[0]))...>{
             parents, {settlement_of(populations, parts[next++])...}},
         blocks * parts.size());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
