// A user's function on each entry of a ragged table, where it lies. entry_lists.hpp says how the
// accesses are coalesced.
#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <lanewise/detail/kernels/ragged/entry_lists.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `function(list, Ts&...)` for the entry at a position.
template <class Function, class... Ts>
struct entry_call {
  Function function;
  cuda::std::tuple<Ts*...> columns;

  LANEWISE_DEVICE_INLINE auto operator()(std::size_t number, std::size_t entry) const {
    return call_on(number, entry, std::index_sequence_for<Ts...>{});
  }

 private:
  template <std::size_t... Is>
  LANEWISE_DEVICE_INLINE auto call_on(const std::size_t& number, std::size_t entry,
                                      std::index_sequence<Is...> /*all*/) const {
    Function callable = function;  // A user's call operator need not be const.
    return callable(number, element_in_place<Ts>{cuda::std::get<Is>(columns)[entry]}.get()...);
  }
};

template <class Call>
struct for_each_entry_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  using has_block_per_run = std::true_type;
  struct shared_storage {};

  entry_lists entries;
  Call function;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    entries.for_each(block,
                     [&](std::size_t number, std::size_t entry) { function(number, entry); });
  }
};

template <class Call, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const for_each_entry_kernel<Call>& kernel,
                                     const Block& block) {
  for_each_own_row(kernel, block, kernel.entries.stretch_count,
                   [](const auto& own, std::size_t stretch) {
                     own.entries.for_each_part(
                         stretch, [&](std::size_t number, std::size_t entry, std::size_t end) {
                           for (; entry < end; ++entry) {
                             own.function(number, entry);
                           }
                         });
                   });
}

template <class... Ts, class Function>
void launch_for_each_entry(const call& caller, const entry_index& index,
                           const cuda::std::tuple<Ts*...>& columns, const Function& function) {
  const for_each_entry_kernel<entry_call<Function, Ts...>> kernel{{index}, {function, columns}};
  launch(caller, kernel, kernel.entries.block_count());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
