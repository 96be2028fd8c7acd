// Copies and swaps of long runs of bytes: a whole array, or elements too large for a tile. Going
// through shared memory keeps both sides on whole lines, however their offsets differ.
#include <type_traits>

#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/stage.hpp"
#include "kernels/store.hpp"
#include "kernels/tiling.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Copies runs from `b` to `a`. If `b` can be written, it swaps them.
template <class Unit, class Byte>
struct copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr bool swaps = !std::is_const_v<Byte>;
  static constexpr int tiles_per_block = swaps ? 2 : 1;
  struct shared_storage {
    staging_area<tuning::move_tile_bytes> tiles[tiles_per_block];
  };

  strided<std::byte> a;
  strided<Byte> b;
  tiling tiles;  // The units of one run.
  unsigned tiles_per_run;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const std::ptrdiff_t run = block.index() / tiles_per_run;
    const tile own = tiles[block.index() % tiles_per_run];
    const int bytes = own.size * int{sizeof(Unit)};
    std::byte* const in_a = a.first + run * a.pitch + own.first * sizeof(Unit);
    Byte* const in_b = b.first + run * b.pitch + own.first * sizeof(Unit);
    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, i == 0 ? in_b : in_a, bytes};
    };

    stage(block, tiles_per_block, range_at);
    const auto store = [&](std::byte* destination, const std::byte* staged) {
      store_elements(block, destination, shape<Unit, 1>(), own.size,
                     [=](int i) { return staged + i * int{sizeof(Unit)}; });
    };
    store(in_a, range_at(0).begin());
    if constexpr (swaps) {
      store(in_b, range_at(1).begin());
    }
  }
};

template <class Byte>
void move_runs(const call& caller, strided<std::byte> a, strided<Byte> b, extent runs) {
  const alignment_bits edges(a.first, a.pitch, b.first, b.pitch, runs.element_bytes);
  with_unit(edges.unit_bytes(), [&](auto unit) {
    using unit_type = decltype(unit);
    const tiling tiles(a.first, {runs.element_bytes / sizeof unit, sizeof unit},
                       tuning::move_tile_bytes);
    const copy_kernel<unit_type, Byte> kernel{a, b, tiles, static_cast<unsigned>(tiles.count())};
    launch(caller, kernel, runs.size * tiles.count());
  });
}

}  // namespace

void launch_copy(const call& caller, std::byte* destination, const std::byte* source,
                 std::size_t bytes) {
  launch_strided_copy(caller, {destination, 0}, {source, 0}, {1, bytes});
}

void launch_strided_copy(const call& caller, strided<std::byte> destination,
                         strided<const std::byte> source, extent column) {
  move_runs(caller, destination, source, column);
}

void launch_strided_swap(const call& caller, strided<std::byte> a, strided<std::byte> b,
                         extent column) {
  move_runs(caller, a, b, column);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
