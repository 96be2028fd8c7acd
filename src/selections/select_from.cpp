// `select_from` packs the chosen rows together or, where they are few, lists and gathers them.
#include <lanewise/detail/abi/selections.hpp>

#include "movement/launchers.hpp"
#include "row_sets/compaction.hpp"
#include "row_sets/counted_selection.hpp"
#include "row_sets/listing.hpp"
#include "selections/selection_frame.hpp"
#include "selections/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

std::size_t select_rows(list<target> targets, list<const range> sources, const selection& chosen) {
  const std::size_t size = sources[0].size;
  return write_some_rows("select_from", targets, sources, chosen, [&](const call_frame& frame) {
    const call& caller = frame.caller();
    const std::size_t in_place_bytes = compaction{column_list(targets), sources}.scratch_bytes();
    counted_selection counted(frame, chosen, in_place_bytes);
    const std::size_t count = counted.read_totals().chosen;
    launch_with_room(caller, targets, count, [&](list<const range> written) {
      if (in_place_bytes > 0 || count >= size / tuning::sparse_selection_share) {
        compaction{written, sources}.launch(caller, counted.rows(), counted.extra());
        return;
      }
      const loan rows = list_members(frame, counted.rows(), size, count);
      launch_element_copy(caller, written, sources, count,
                          {indexed::source, position_list::of(rows.elements())});
    });
    return count;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
