#include <lanewise/detail/abi/selections.hpp>

#include "core/position_checks.hpp"
#include "row_sets/counted_selection.hpp"
#include "row_sets/listing.hpp"
#include "selections/selection_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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

}  // namespace detail
LANEWISE_END_NAMESPACE
