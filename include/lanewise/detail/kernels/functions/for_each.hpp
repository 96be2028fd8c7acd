// A user's function on each row, where it lies in global memory. Neighbouring lanes take
// neighbouring rows, and a warp starts on a line of the first column. Nothing is staged, so the
// function pays only for the columns that it reads or writes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/functions/tuning.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/types/held_grid_adds.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Function, bool Contiguous, class... Ts>
struct for_each_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int tile_rows = tuning::direct_tile_rows;
  using has_block_per_run = std::true_type;
  struct shared_storage {};

  strided<std::byte> columns[sizeof...(Ts)];
  std::size_t size;
  int shortfall;  // The rows that the first tile lacks.
  Function function;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    // In the first tile this wraps round, which puts the rows that it lacks past the end.
    const std::size_t first = std::size_t{block.index()} * tile_rows - shortfall;
    const auto apply_to = [&](int row) {
      with_row(first + row, function, std::index_sequence_for<Ts...>{});
    };
    if (first < size && size - first >= tile_rows) {
      LANEWISE_UNROLL
      for (int done = 0; done < tile_rows; done += lanes) {
        block.each_lane(lanes, [&](int lane) { apply_to(done + lane); });
      }
    } else {
      block.for_each(tile_rows, [&](int row) {
        if (first + row < size) {
          apply_to(row);
        }
      });
    }
  }

  template <class Use, std::size_t... Is>
  LANEWISE_DEVICE_INLINE void with_row(std::size_t row, const Use& use,
                                       std::index_sequence<Is...> /*all*/) const {
    Use callable = use;  // A user's call operator need not be const.
    callable(*reinterpret_cast<Ts*>(Contiguous ? columns[Is].first + row * sizeof(Ts)
                                               : columns[Is][row])...);
  }
};

/// Calls `use(own, row)` for a CPU's share of `size` rows. `own` is a copy of the kernel, which no
/// store changes. The function may add to a fixed-point grid.
template <class Kernel, class Block, class Use>
LANEWISE_DEVICE_INLINE void for_each_own_row(const Kernel& kernel, const Block& block,
                                             std::size_t size, Use use) {
  const held_grid_adds<Block> for_all_pieces;
  const auto do_rows = [&](std::size_t row, std::size_t end) {
    const held_grid_adds<Block> on_a_helper;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    for (const Kernel own = kernel; row < end; ++row) {
      use(own, row);
    }
  };
  const auto [first, end] = block.share_of(size);
  Block::share_if_slow(first, end, block.count(), do_rows, do_rows);
}

template <class Function, bool Contiguous, class... Ts, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const for_each_kernel<Function, Contiguous, Ts...>& kernel,
                                     const Block& block) {
  for_each_own_row(kernel, block, kernel.size, [](const auto& own, std::size_t row) {
    own.with_row(row, own.function, std::index_sequence_for<Ts...>{});
  });
}

/// An element as a user's function gets it, which is where it lies.
template <class T, class = void>
struct element_in_place {
  T& element;

  [[nodiscard]] LANEWISE_DEVICE_INLINE T& get() const { return element; }
};

/// A byte over 1 is no valid `bool`, so a true one stands in for it. A function that does not look
/// at the column pays nothing for this.
template <class Bool>
class element_in_place<Bool, std::enable_if_t<std::is_same_v<const Bool, const bool>>> {
 public:
  LANEWISE_DEVICE_INLINE element_in_place(Bool& element) : element_(element) {}
  element_in_place(const element_in_place&) = delete;
  element_in_place& operator=(const element_in_place&) = delete;

  LANEWISE_DEVICE_INLINE ~element_in_place() {
    if constexpr (!std::is_const_v<Bool>) {
      if (!stand_in_) {
        element_ = false;
      }
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE Bool& get() {
    return reinterpret_cast<const unsigned char&>(element_) > 1 ? stand_in_ : element_;
  }

 private:
  Bool& element_;
  bool stand_in_ = true;
};

template <class Function>
struct call_in_place {
  Function function;

  template <class... Ts>
  LANEWISE_DEVICE_INLINE void operator()(Ts&... elements) {
    function(element_in_place<Ts>{elements}.get()...);
  }
};

/// The rows between the start of a line and a column's first, or as near as whole rows come.
inline int rows_past_line(const range& column) {
  return static_cast<int>(static_cast<std::size_t>(bytes_past(column.data, tuning::line_bytes)) /
                          column.element_bytes);
}

template <bool Contiguous, class... Ts, class Function>
void launch_for_each(const call& caller, list<const range> columns, const Function& function) {
  for_each_kernel<Function, Contiguous, Ts...> kernel{
      {}, columns[0].size, rows_past_line(columns[0]), function};
  std::transform(columns.begin(), columns.end(), kernel.columns,
                 [](const range& column) { return column.elements<std::byte>(); });
  launch(caller, kernel, cuda::ceil_div(kernel.size + kernel.shortfall, kernel.tile_rows));
}

template <class... Ts, class Function>
void launch_in_place(const call& caller, list<const range> columns, const Function& function) {
  launch_for_each<true, Ts...>(caller, columns, call_in_place<Function>{function});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
