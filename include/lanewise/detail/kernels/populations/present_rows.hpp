// A user's function on the rows of a population. These are a table's kernels, which first read how
// many rows there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/kernels/functions/for_each_index.hpp>
#include <lanewise/detail/kernels/populations/tuning.hpp>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <lanewise/detail/types/census.hpp>
#include <lanewise/detail/types/row_pointers.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline std::size_t blocks_for_capacity(std::size_t capacity) {
  return lesser(cuda::ceil_div(capacity, tuning::direct_tile_rows), tuning::population_blocks);
}

struct usable_count {
  roll rows;

  LANEWISE_DEVICE_INLINE std::size_t operator()() const { return rows.usable(); }
};

template <class Function, class... Ts>
struct row_visitor {
  row_pointers<Ts...> columns;
  call_in_place<Function> function;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row) { columns.with_row(row, function); }
};

template <class... Ts, class Function>
void launch_for_each_present(const call& caller, const roll& rows,
                             const row_pointers<Ts...>& columns, const Function& function) {
  launch(caller,
         index_kernel<usable_count, row_visitor<Function, Ts...>>{{rows}, {columns, {function}}},
         blocks_for_capacity(rows.capacity));
}

/// Checks and writes the key of each row of the capacity.
template <class KeyOf, class... Ts>
struct key_writer {
  roll rows;
  row_pointers<Ts...> columns;
  KeyOf key_of;
  std::size_t bin_count;
  std::byte* keys;
  bool is_wide;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row) {
    const std::uint64_t bin = row < rows.present() ? bin_of(row) : bin_count - 1;
    if (is_wide) {
      reinterpret_cast<std::uint64_t*>(keys)[row] = bin;
    } else {
      reinterpret_cast<std::uint32_t*>(keys)[row] = static_cast<std::uint32_t>(bin);
    }
  }

 private:
  LANEWISE_DEVICE_INLINE std::uint64_t bin_of(std::size_t row) {
    const auto key = columns.with_row(
        row, [&](const Ts&... elements) { return key_of(read_element(elements)...); });
    using key_type = std::remove_const_t<decltype(key)>;
    static_assert((std::is_integral_v<key_type> || std::is_enum_v<key_type>) && sizeof key <= 8,
                  "lanewise: keys that name bins must be integers or enums.");
    const auto bin = convert<std::uint64_t>(key);  // A negative one is large.
    if (bin >= bin_count) {
      rows.stop(
          {range_of<key_type>().is_signed || std::is_enum_v<key_type> ? bad_signed_key : bad_key,
           bin, bin_count, row});
    }
    return bin;
  }
};

template <class... Ts, class KeyOf>
void launch_row_keys(const call& caller, const roll& rows, const row_pointers<Ts...>& columns,
                     const KeyOf& key_of, std::size_t bin_count, const range& keys) {
  launch_for_each_index(caller, rows.capacity,
                        key_writer<KeyOf, Ts...>{rows, columns, key_of, bin_count, keys.data,
                                                 keys.element_bytes == 8});
}

/// The reduction of a table of the present size, and so with that table's bits.
template <class Reduction>
struct present_reduce_kernel {
  static constexpr int lanes = Reduction::lanes;
  static constexpr bool is_light = false;
  using has_block_per_run = std::true_type;
  using shared_storage = typename Reduction::shared_storage;

  roll rows;
  Reduction of_capacity;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    const Reduction own = of_present_rows(team);
    if (const auto count = static_cast<unsigned>(own.block_count()); team.index() < count) {
      own(team.among(0, count), shared);
    }
  }

  /// If there are none, it also stores the result.
  [[nodiscard]] LANEWISE_DEVICE_INLINE Reduction of_present_rows(const block<lanes>& team) const {
    Reduction own = of_capacity;
    own.tiles.table.size = rows.usable();
    if (own.tiles.table.size == 0 && team.index() == 0) {
      team.once(
          [&] { *static_cast<typename Reduction::total*>(own.memory.result) = own.how.init; });
    }
    return own;
  }
};

template <class Reduction, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const present_reduce_kernel<Reduction>& kernel,
                                     const Block& block) {
  const Reduction own = kernel.of_present_rows(block);
  const auto count = static_cast<unsigned>(own.block_count());
  for (auto [index, end] = block.share_of(count); index < end; ++index) {
    cpu_loop(own, block.among(block.index() - static_cast<unsigned>(index), count));
  }
}

template <class... Elements, class Total, class Op, class Transform>
void launch_reduce_present(const call& caller, const reduce_job& job, const roll& rows,
                           const Total& init, const Op& op, const Transform& transform) {
  using table_kernel = reduce_kernel<operator_fold<Total, Op, Transform>, Elements...>;
  table_kernel whole{
      {column_table<sizeof...(Elements)>::of(job.inputs)}, {}, {init, op, transform}};
  whole.memory = job.memory(whole.block_count(), sizeof(Total));
  launch(caller, present_reduce_kernel<table_kernel>{rows, whole}, whole.block_count());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
