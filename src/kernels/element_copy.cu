// Copies of fields, and gathers. One side is scattered, so nothing is staged: a block copies a tile
// of one column straight across, and the caches join the accesses that share a sector.
#include <algorithm>
#include <cstdint>

#include "kernels/batch.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct column_copy {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  int to_pitch = 0;  // Narrow, since it multiplies every index.
  int from_pitch = 0;
  any_shape shape;
};

template <indexed Side, class Index, int Capacity>
struct element_copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {};

  const Index* indices;
  std::size_t size;
  int tile_rows;
  unsigned tile_count;
  unsigned column_count;
  column_copy columns[Capacity];

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& /*unused*/) const {
    if (Capacity == 1) {
      copy(block, columns[0], block.index());
      return;
    }
    // Taking a tile of every column reads the indices once. But scattered indices find more in the
    // L2 cache if the whole grid works on one column at a time.
    const bool by_column =
        Side != indexed::neither && size >= tuning::gather_many_rows && is_scattered(warp{});
    const unsigned by = by_column ? tile_count : column_count;
    const unsigned slow = block.index() / by;
    const unsigned fast = block.index() % by;
    copy(block, columns[by_column ? slow : fast], by_column ? fast : slow);
  }

 private:
  /// Judges by a few pairs of neighbours, the same ones in every block.
  [[nodiscard]] LANEWISE_DEVICE bool is_scattered(warp team) const {
    const int far_apart = team.count_if([&](int lane) {
      const std::size_t place = size / 4 * (lane / 8) + lane;
      return std::size_t{indices[place]} - indices[place + 1] + tuning::gather_near_rows >
             2 * tuning::gather_near_rows;
    });
    return far_apart > warp_lanes / 2;
  }

  LANEWISE_DEVICE void copy(const move_block& block, const column_copy& column,
                            unsigned tile) const {
    const std::size_t first = std::size_t{tile} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const auto elements = [&](auto* data, int pitch, bool is_indexed) {
      const auto* const chosen = indices + (is_indexed ? first : 0);
      auto* const own = data + (is_indexed ? 0 : static_cast<std::ptrdiff_t>(first) * pitch);
      return [=](int i) {
        return is_indexed ? own + std::size_t{chosen[i]} * static_cast<unsigned>(pitch)
                          : own + std::ptrdiff_t{i} * pitch;
      };
    };
    const auto to = elements(column.to, column.to_pitch, Side == indexed::target);
    const auto from = elements(column.from, column.from_pitch, Side == indexed::source);

    if (coalesces()) {
      copy_batches<memory_space::global, Side == indexed::source>(block, column.shape, rows, to,
                                                                  from);
    } else {
      column.shape.visit([&](auto shape) {
        block.for_each(rows, [=](int i) { move_element(shape, to(i), from(i)); });
      });
    }
  }
};

/// Scattered writes are fastest when a block's lie close together.
int tile_rows_for(indexed side, const range& to) {
  if (side == indexed::source) {
    return tuning::gather_tile_rows;
  }
  const int rows =
      tuning::field_tile_bytes / static_cast<int>(to.pitch) / batch_units * batch_units;
  return std::clamp(rows, batch_units, tuning::field_tile_rows);
}

template <indexed Side, class Index, int Capacity>
void copy_columns(const call& caller, list<const range> targets, list<const range> sources,
                  std::size_t size, const void* indices) {
  for (std::size_t done = 0; done < targets.size(); done += Capacity) {
    const auto count = static_cast<unsigned>(lesser<std::size_t>(targets.size() - done, Capacity));
    element_copy_kernel<Side, Index, Capacity> kernel{
        static_cast<const Index*>(indices), size, tile_rows_for(Side, targets[0]), 0, count, {}};
    for (unsigned i = 0; i < count; ++i) {
      const range& to = targets[done + i];
      const range& from = sources[done + i];
      const any_shape shape(to.element_bytes,
                            alignment_bits(to.data, to.pitch, from.data, from.pitch));
      kernel.columns[i] = {to.data, from.data, static_cast<int>(to.pitch),
                           static_cast<int>(from.pitch), shape};
      kernel.tile_rows = std::clamp(divisor::limit / shape.units().value(), 1, kernel.tile_rows);
    }
    const auto tile_count = pieces<std::size_t>(size, kernel.tile_rows);
    kernel.tile_count = static_cast<unsigned>(tile_count);
    launch(caller, kernel, tile_count * count);
  }
}

template <indexed Side, int Capacity>
constexpr auto for_width(bool is_wide) {
  return is_wide ? copy_columns<Side, std::uint64_t, Capacity>
                 : copy_columns<Side, std::uint32_t, Capacity>;
}

}  // namespace

void launch_element_copy(const call& caller, list<const range> targets, list<const range> sources,
                         std::size_t size, const selection& rows) {
  // The usual single columns have kernels of their own, since more arguments slow a launch.
  constexpr int many = tuning::columns_per_launch;
  const bool is_single = targets.size() == 1;
  const bool is_wide = rows.indices.is_wide;
  auto* copy = for_width<indexed::target, many>(is_wide);
  if (rows.side == indexed::source) {
    copy = is_single ? for_width<indexed::source, 1>(is_wide)
                     : for_width<indexed::source, many>(is_wide);
  } else if (rows.side == indexed::neither) {
    copy = is_single ? copy_columns<indexed::neither, std::uint32_t, 1>
                     : copy_columns<indexed::neither, std::uint32_t, many>;
  }
  copy(caller, targets, sources, size, rows.indices.data);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
