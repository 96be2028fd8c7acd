// Neighbouring lanes take neighbouring units of a column, and a block takes every `count()`-th
// tile.
#include <algorithm>
#include <cuda/cmath>
#include <lanewise/detail/kernels/populations/tuning.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>

#include "movement/cpu_moves.hpp"
#include "movement/tuning.hpp"
#include "populations/row_copy.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct row_copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  roll rows;
  std::size_t appended;  // With none, the present rows are written.
  strided<std::byte> to;
  strided<const std::byte> from;
  position_list order;
  unit_split split;
  int tile_rows;

  struct stretch {
    std::size_t start;
    std::size_t count;
  };

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    const stretch own = written();
    for (std::size_t first = std::size_t{block.index()} * tile_rows; first < own.count;
         first += std::size_t{block.count()} * tile_rows) {
      const auto copy_from = [&](auto source_row) {
        copy_scattered<memory_space::global, true>(
            block, split, static_cast<int>(lesser<std::size_t>(own.count - first, tile_rows)),
            [&](int i) { return to[own.start + first + i]; },
            [&](int i) { return from[source_row(first + i)]; });
      };
      if (order.data != nullptr) {
        order.visit(
            [&](const auto* chosen) { copy_from([=](std::size_t row) { return chosen[row]; }); });
      } else {
        copy_from([](std::size_t row) { return row; });
      }
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE stretch written() const {
    const std::size_t size = rows.usable();
    if (appended == 0) {
      return {0, size};
    }
    const bool fits = rows.is_current() && !rows.is_stopped() && appended <= rows.capacity - size;
    return {size, fits ? appended : 0};
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const row_copy_kernel& kernel, const Block& block) {
  with_element(kernel.split.element_bytes(), [&](auto element) {
    const row_copy_kernel own = kernel;  // A copy, which no store changes.
    const auto [start, count] = own.written();
    for (auto [row, end] = block.share_of(count); row < end; ++row) {
      element.move(own.to[start + row], own.from[own.order.data != nullptr ? own.order[row] : row]);
    }
  });
}

void launch_row_copies(const call& caller, const roll& rows, std::size_t appended,
                       list<const range> targets, list<const range> sources,
                       const position_list& order) {
  launch_for_columns<row_copy_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    const range& to = targets[i];
    const range& from = sources[i];
    const unit_split split(to.element_bytes, alignment_bits(to.data, from.data, from.pitch));
    const int tile_rows =
        std::clamp(divisor::limit / split.units().value(), 1, tuning::gather_tile_rows);
    add(row_copy_kernel{rows, appended, to.elements<std::byte>(), from.elements(), order, split,
                        tile_rows},
        lesser(cuda::ceil_div(from.size, tile_rows), tuning::population_blocks));
  });
}

}  // namespace

void launch_present_copy(const call& caller, const roll& rows, list<const range> targets,
                         list<const range> sources, const position_list& order) {
  launch_row_copies(caller, rows, 0, targets, sources, order);
}

void launch_tail_copy(const call& caller, const roll& rows, list<const range> columns,
                      list<const range> sources) {
  launch_row_copies(caller, rows, sources[0].size, columns, sources, {});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
