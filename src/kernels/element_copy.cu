// Copies of fields, and gathers. One side is scattered, so nothing is staged: a block copies a tile
// of one column straight across, and the caches join the accesses that share a sector.
#include <algorithm>

#include "kernels/batch.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct column_copy {
  strided<std::byte> to{};
  strided<const std::byte> from{};
  any_shape shape;
};

template <indexed Side, int Capacity>
struct element_copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {};

  position_list indices;
  std::size_t size;
  int tile_rows;
  unsigned tile_count;
  unsigned column_count;
  bool is_large;  // A block then does as many pieces of work as there are columns, and not one.
  column_copy columns[Capacity];

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& /*unused*/) const {
    if (Capacity == 1) {
      copy(block, columns[0], block.index());
      return;
    }
    // Taking a tile of every column reads the indices once. But scattered indices find more in the
    // L2 cache if the whole grid works on one column at a time.
    const bool by_column = !is_large || (Side != indexed::neither && is_scattered(warp{}));
    const unsigned turns = is_large && true ? tuning::gather_turns : 1;
    for (unsigned turn = 0; turn < turns; ++turn) {
      const unsigned work = block.index() * turns + turn;
      if (work < tile_count * column_count) {
        const unsigned by = by_column ? tile_count : column_count;
        const unsigned major = work / by, minor = work % by;
        copy(block, columns[by_column ? major : minor], by_column ? minor : major);
      }
    }
  }

 private:
  /// Judges by a few pairs of neighbours, the same ones in every block.
  [[nodiscard]] LANEWISE_DEVICE bool is_scattered(warp team) const {
    const int far_apart = team.count_if([&](int lane) {
      const std::size_t place = size / 4 * (lane / 8) + lane;
      return indices[place] - indices[place + 1] + tuning::gather_near_rows >
             2 * tuning::gather_near_rows;
    });
    return far_apart > warp_lanes / 2;
  }

  LANEWISE_DEVICE void copy(const move_block& block, const column_copy& column,
                            unsigned tile) const {
    const std::size_t first = std::size_t{tile} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const auto to = [=, all = column.to, chosen = indices](int i) {
      return all[Side == indexed::target ? chosen[first + i] : first + i];
    };
    const auto from = [=, all = column.from, chosen = indices](int i) {
      return all[Side == indexed::source ? chosen[first + i] : first + i];
    };

    if (coalesces()) {
      copy_batches<memory_space::global>(block, column.shape, rows, to, from);
    } else {
      column.shape.visit([&](auto shape) {
        block.for_each(rows, [=](int i) { move_element(shape, to(i), from(i)); });
      });
    }
  }
};

template <indexed Side, int Capacity>
void copy_columns(const call& caller, list<const range> targets, list<const range> sources,
                  std::size_t size, position_list indices) {
  for (std::size_t done = 0; done < targets.size(); done += Capacity) {
    const auto count = static_cast<unsigned>(lesser<std::size_t>(targets.size() - done, Capacity));
    element_copy_kernel<Side, Capacity> kernel{
        indices,
        size,
        Side == indexed::neither ? tuning::field_tile_rows : tuning::gather_tile_rows,
        0,
        count,
        false,
        {}};
    for (unsigned i = 0; i < count; ++i) {
      const range& to = targets[done + i];
      const range& from = sources[done + i];
      const any_shape shape(to.element_bytes,
                            alignment_bits(to.data, to.pitch, from.data, from.pitch));
      kernel.columns[i] = {to.elements<std::byte>(), from.elements(), shape};
      kernel.tile_rows = std::clamp(divisor::limit / shape.units().value(), 1, kernel.tile_rows);
    }
    const auto tile_count = pieces<std::size_t>(size, kernel.tile_rows);
    kernel.tile_count = static_cast<unsigned>(tile_count);
    kernel.is_large = tile_count >= tuning::gather_many_tiles;
    launch(caller, kernel,
           pieces<std::size_t>(tile_count * count,
                               kernel.is_large && Capacity > 1 ? tuning::gather_turns : 1));
  }
}

}  // namespace

void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const selection& rows) {
  with_side(rows.side, [&](auto side) {
    // One column has a kernel of its own, since a launch takes longer with more arguments.
    (targets.size() == 1
         ? copy_columns<decltype(side)::value, 1>
         : copy_columns<decltype(side)::value, tuning::columns_per_launch>)(caller, targets,
                                                                            sources, size,
                                                                            rows.indices);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
