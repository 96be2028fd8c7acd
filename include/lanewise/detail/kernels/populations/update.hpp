// The first launch of an `update` (types/change_log.hpp). Neighbouring lanes take neighbouring
// rows, where they lie. A warp counts its own group's changes by votes, so no warp waits for
// another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/populations.hpp>
#include <lanewise/detail/kernels/populations/present_rows.hpp>
#include <lanewise/row_editor.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Function, class... Ts, class... Others>
struct update_kernel<Function, nursery<Ts...>, Others...> {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int tile_groups = tuning::direct_tile_rows / group_rows;
  static constexpr int target_count = 1 + sizeof...(Others);
  using has_block_per_run = std::true_type;
  struct shared_storage {};

  struct row_changes {
    bool is_removed = false;
    birth_chain chains[target_count] = {};
  };

  parent_log parents;
  row_pointers<Ts...> columns;
  cuda::std::tuple<nursery<Ts...>, Others...> nurseries;
  Function function;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    const std::size_t size = count_rows(block);
    for (std::size_t first = std::size_t{block.index()} * tile_groups; first * group_rows < size;
         first += std::size_t{block.count()} * tile_groups) {
      block.for_each_warp(tile_groups, [&](int i, warp team) {
        if ((first + i) * group_rows < size) {
          visit_group(team, first + i, size);
        }
      });
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t count_rows(const move_block& block) const {
    const std::size_t size = own_roll().usable();
    if (block.index() == 0) {
      block.once([&] { *parents.visited = size; });
    }
    return size;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE row_changes visit_row(std::size_t group, int lane) const {
    return visit_row(group, lane, std::index_sequence_for<Others...>{});
  }

  /// Calls `use(log, i)` for population `i`.
  template <class Use>
  LANEWISE_DEVICE_INLINE void for_each_target(Use use) const {
    for_each_target(use, std::make_integer_sequence<int, target_count>{});
  }

  /// `before` counts the births of the group's earlier rows.
  LANEWISE_DEVICE_INLINE void label(const birth_log& log, const birth_chain& chain,
                                    std::size_t group, std::uint64_t before) const {
    log.label(chain, before << parents.group_bits | group, std::uint64_t{1} << parents.group_bits);
  }

  LANEWISE_DEVICE_INLINE void note_removals(std::size_t group, std::uint32_t rows) const {
    parents.removed[group] = rows;
    if (rows != 0) {
      atomic_or(&own_roll().ledger->stripes[stripe_of(group)].has_removal, 1U);
    }
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE const roll& own_roll() const {
    return cuda::std::get<0>(nurseries).log.target;
  }

  static LANEWISE_DEVICE_INLINE unsigned stripe_of(std::size_t group) {
    return static_cast<unsigned>(group / tile_groups % stripe_count);
  }

  LANEWISE_DEVICE_INLINE void visit_group(warp team, std::size_t group, std::size_t size) const {
    per_lane<row_changes, warp_lanes> changes;
    team.each_lane([&](int lane) {
      changes[lane] = group * group_rows + lane < size ? visit_row(group, lane) : row_changes{};
    });
    const std::uint32_t removed = team.vote([&](int lane) { return changes[lane].is_removed; });
    team.once([&] { note_removals(group, removed); });
    for_each_target([&](const birth_log& log, int i) {
      label_births(team, log, group,
                   [&](int lane) -> const birth_chain& { return changes[lane].chains[i]; });
    });
  }

  /// The lanes' counts are added up a bit at a time, which mostly takes one turn or none.
  template <class ChainOf>
  LANEWISE_DEVICE_INLINE void label_births(warp team, const birth_log& log, std::size_t group,
                                           ChainOf chain_of) const {
    per_lane<std::uint64_t, warp_lanes> before;
    team.each_lane([&](int lane) { before[lane] = 0; });
    std::uint64_t total = 0;
    for (int bit = 0; team.vote([&](int lane) { return chain_of(lane).count >> bit != 0; }) != 0;
         ++bit) {
      const std::uint32_t holders =
          team.vote([&](int lane) { return (chain_of(lane).count >> bit & 1) != 0; });
      const auto among = [&](std::uint32_t lanes_meant) {
        return static_cast<std::uint64_t>(cuda::std::popcount(holders & lanes_meant)) << bit;
      };
      team.each_lane([&](int lane) { before[lane] += among((1U << lane) - 1); });
      total += among(~0U);
    }
    team.each_lane([&](int lane) { label(log, chain_of(lane), group, before[lane]); });
    team.once([&] { log.births.within_run[group] = total; });
  }

  template <std::size_t... Is>
  [[nodiscard]] LANEWISE_DEVICE_INLINE row_changes
  visit_row(std::size_t group, int lane, std::index_sequence<Is...> /*others*/) const {
    row_changes changes;
    const std::size_t row = group * group_rows + lane;
    [[maybe_unused]] const unsigned stripe = stripe_of(group);
    const auto call_with = [&](auto... editors) {
      Function callable = function;  // A user's call operator need not be const.
      columns.with_row(row, [&](Ts&... elements) {
        callable(editors..., element_in_place<Ts>{elements}.get()...);
      });
    };
    call_with(row_editor<Ts...>(adder_for(cuda::std::get<0>(nurseries), changes.chains[0], stripe),
                                row, changes.is_removed),
              adder_for(cuda::std::get<Is + 1>(nurseries), changes.chains[Is + 1], stripe)...);
    return changes;
  }

  template <class... Us>
  static LANEWISE_DEVICE_INLINE row_adder<Us...> adder_for(const nursery<Us...>& target,
                                                           birth_chain& chain, unsigned stripe) {
    return {target, chain, stripe};
  }

  template <class Use, int... Is>
  LANEWISE_DEVICE_INLINE void for_each_target(Use& use,
                                              std::integer_sequence<int, Is...> /*all*/) const {
    (use(cuda::std::get<Is>(nurseries).log, Is), ...);
  }
};

template <class Function, class... Nurseries, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const update_kernel<Function, Nurseries...>& kernel,
                                     const Block& block) {
  const std::size_t size = kernel.count_rows(block);
  for_each_own_row(
      kernel, block, cuda::ceil_div(size, group_rows), [size](const auto& own, std::size_t group) {
        std::uint32_t removed = 0;
        std::uint64_t born[sizeof...(Nurseries)] = {};
        const auto count =
            static_cast<int>(lesser<std::size_t>(size - group * group_rows, group_rows));
        for (int lane = 0; lane < count; ++lane) {
          const auto changes = own.visit_row(group, lane);
          removed |= std::uint32_t{changes.is_removed} << lane;
          own.for_each_target([&](const birth_log& log, int i) {
            own.label(log, changes.chains[i], group, born[i]);
            born[i] += changes.chains[i].count;
          });
        }
        own.note_removals(group, removed);
        own.for_each_target(
            [&](const birth_log& log, int i) { log.births.within_run[group] = born[i]; });
      });
}

template <class... Ts>
nursery<Ts...> nursery_of(type_list<Ts...> /*columns*/, const update_part& part) {
  return {part.log, row_pointers<Ts...>::of(part.slots)};
}

/// Each of `Others` is the `type_list` of a population's columns.
template <class Function, class... Ts, class... Others>
void launch_update(const call& caller, const parent_log& parents, list<const update_part> parts,
                   const Function& function, type_list<Ts...> own, Others... others) {
  using kernel = update_kernel<Function, nursery<Ts...>, decltype(nursery_of(others, parts[0]))...>;
  [[maybe_unused]] std::size_t next = 1;
  launch(caller,
         kernel{parents,
                row_pointers<Ts...>::of(parts[0].rows),
                {nursery_of(own, parts[0]), nursery_of(others, parts[next++])...},
                function},
         blocks_for_capacity(parts[0].log.target.capacity));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
