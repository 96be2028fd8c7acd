// Reverses whole columns. In place, the tiles cover the front half, and swap with their mirrors.
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <type_traits>

#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "movement/move_kernel.hpp"
#include "movement/tile_size.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Reverses those of the columns that are in place, or those that are not.
template <bool InPlace>
void reverse_columns(const call& caller, list<const range> targets, list<const range> sources) {
  using source_byte = std::conditional_t<InPlace, std::byte, const std::byte>;
  using kernel = move_kernel<move_order::reversed, source_byte>;
  const std::size_t all_bytes = bytes_of(sources);
  launch_for_columns<kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    std::byte* const destination = targets[i].data;
    const range& source = sources[i];
    const extent moved{InPlace ? source.size / 2 : source.size, source.element_bytes};
    if ((destination == source.data) != InPlace || moved.size == 0) {
      return;
    }
    if (moved.element_bytes > tuning::tiled_element_bytes) {
      const auto runs =
          kernel_for_runs<source_byte>(destination, source.reversed().data, moved.element_bytes);
      launch(caller, runs, moved.size * runs.tiles_per_run);
      return;
    }
    const unit_split element(moved.element_bytes, alignment_bits(destination, source.data));
    const tiling tiles(destination, moved,
                       tile_bytes_for(kernel::shared_storage::sizes, element.element_bytes(),
                                      step_bytes_of(element), all_bytes));
    add({destination, source.data, source.bytes(), tiles, element}, tiles.count());
  });
}

}  // namespace

void launch_reverse(const call& caller, list<const range> targets, list<const range> sources) {
  reverse_columns<true>(caller, targets, sources);
  reverse_columns<false>(caller, targets, sources);
}

void reverse(const char* operation, list<target> targets, list<const range> sources) {
  write_targets(operation, targets[0].where.stream, targets, sources[0].size, sources,
                overlap::same_range, [&](const call_frame& frame, list<const range> written) {
                  launch_reverse(frame.caller(), written, sources);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
