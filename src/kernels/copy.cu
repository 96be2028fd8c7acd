// Copies and swaps of long runs of bytes: a whole array, or elements too large for a tile. Going
// through shared memory keeps both sides on whole lines, however their offsets differ.
#include <algorithm>
#include <lanewise/detail/kernels/stage.hpp>
#include <lanewise/detail/kernels/tiling.hpp>
#include <type_traits>

#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/move_element.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Copies runs from `b` to `a`. If `b` can be written, it swaps them.
template <class Byte>
struct copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr bool swaps = !std::is_const_v<Byte>;
  static constexpr int tiles_per_block = swaps ? 2 : 1;
  struct shared_storage {
    staging_area<tuning::move_tiles.wide> tiles[tiles_per_block];
  };

  strided<std::byte> a{};
  strided<Byte> b{};
  int unit_bytes = 1;
  tiling tiles;  // The units of one run.
  unsigned tiles_per_run = 0;

  copy_kernel() = default;
  copy_kernel(strided<std::byte> to, strided<Byte> from, std::size_t run_bytes)
      : a(to),
        b(from),
        unit_bytes(alignment_bits(a.first, a.pitch, b.first, b.pitch, run_bytes).unit_bytes()),
        tiles(a.first, {run_bytes / unit_bytes, static_cast<std::size_t>(unit_bytes)},
              tuning::move_tiles.wide),
        tiles_per_run(static_cast<unsigned>(tiles.count())) {}

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    const unsigned run = block.index() / tiles_per_run;
    const tile own = tiles[block.index() % tiles_per_run];
    const int bytes = own.size * unit_bytes;
    std::byte* const in_a = a[run] + own.first * unit_bytes;
    Byte* const in_b = b[run] + own.first * unit_bytes;
    if (!coalesces()) {
      block.once([&] { move_bytes(in_a, in_b, bytes); });
      return;
    }

    const auto range_at = [&](int i) {
      return staged_range{shared.tiles[i].bytes, i == 0 ? in_b : in_a, bytes};
    };
    stage(block, tiles_per_block, range_at);
    with_unit(unit_bytes, [&](auto unit) {
      const auto store = [&](std::byte* destination, const std::byte* staged) {
        store_elements(block, destination, shape<decltype(unit), 1>(), own.size,
                       [=](int i) { return staged + i * int{sizeof unit}; });
      };
      store(in_a, range_at(0).begin());
      if constexpr (swaps) {
        store(in_b, range_at(1).begin());
      }
    });
  }
};

template <class Byte>
void move_runs(const call& caller, strided<std::byte> a, strided<Byte> b, extent runs) {
  const copy_kernel<Byte> kernel(a, b, runs.element_bytes);
  launch(caller, kernel, runs.size * kernel.tiles.count());
}

}  // namespace

void launch_copy(const call& caller, list<const range> targets, list<const range> sources) {
  launch_jointly<copy_kernel<const std::byte>>(
      caller, targets.size(), [&](std::size_t i, auto add) {
        if (targets[i].data != sources[i].data) {
          const copy_kernel<const std::byte> kernel({targets[i].data, 0}, {sources[i].data, 0},
                                                    sources[i].bytes());
          add(kernel, kernel.tiles.count());
        }
      });
}

void launch_run_copy(const call& caller, strided<std::byte> destination,
                     strided<const std::byte> source, extent runs) {
  move_runs(caller, destination, source, runs);
}

void launch_run_swap(const call& caller, strided<std::byte> a, strided<std::byte> b, extent runs) {
  move_runs(caller, a, b, runs);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
