// `indices_from`, and `copy_if` from a counting iterator.
#include <lanewise/detail/abi/selections.hpp>

#include "core/position_checks.hpp"
#include "row_sets/counted_selection.hpp"
#include "row_sets/listing.hpp"
#include "selections/selection_frame.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct shifted_writer {
  position_writer write;
  std::uint64_t shift;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, std::uint64_t position) const {
    write(i, position + shift);
  }
};

}  // namespace

std::size_t select_indices(position_target indices, const selection& chosen) {
  constexpr const char* operation = "indices_from";
  const std::size_t size = chosen.inputs[0].size;
  require_can_count(operation, indices, size);
  const list<target> targets(&indices, 1);
  return write_some_rows(operation, targets, {}, chosen, [&](const call_frame& frame) {
    counted_selection counted(frame, chosen);
    const std::size_t count = counted.read_totals().chosen;
    launch_with_room(frame.caller(), targets, count, [&](list<const range> written) {
      list_all(frame.caller(), counted.rows(), size, written[0]);
    });
    return count;
  });
}

std::size_t copy_counts_if(const range& output, std::uint64_t first, const selection& chosen) {
  target unsized{output.part(0, 0), nullptr};
  return write_some_rows("copy_if", {&unsized, 1}, {}, chosen, [&](const call_frame& frame) {
    counted_selection counted(frame, chosen);
    list_all(frame.caller(), counted.rows(), chosen.inputs[0].size, output);
    const range written = output.part(0, counted.read_totals().chosen);
    if (first != 0) {
      launch_map(frame.caller(), written.size, position_list::of(written),
                 shifted_writer{position_writer::of(written), first});
    }
    return written.size;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
