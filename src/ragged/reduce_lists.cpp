// The frame of `reduce_lists_from`.
#include <cstdint>

#include "movement/launchers.hpp"
#include "ragged/entry_indexer.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void reduce_lists(target results, const list_source& lists,
                  callback<const call&, const list_job&> launch) {
  const range& offsets = lists.columns[0];
  const std::size_t count = list_count_of(offsets);
  const auto launch_all = [&](const call_frame& frame, list<const range> written) {
    const call& caller = frame.caller();
    list_job job{reinterpret_cast<const std::int64_t*>(offsets.data), count,
                 lists.columns[1].size / count, written[0].data};
    const std::size_t entry_count = entries_to_index(caller, lists);
    // A graph must get the same nodes for any lists.
    if (entry_count == 0 || !(lists.has_long_list || is_capturing(caller))) {
      launch(caller, job);
      return;
    }
    const entry_indexer indexer(frame, entry_count, list_chunk_entries);
    job.chunks = indexer.launch(offsets);
    const loan partials = frame.borrow({job.chunks.stretch_count, results.element_bytes});
    const loan arrivals = frame.borrow({job.chunks.stretch_count, sizeof(unsigned)});
    job.partials = partials.data();
    job.arrivals = launch_zero<unsigned>(caller, arrivals.data(), arrivals.elements().bytes());
    launch(caller, job);
  };
  write_targets("reduce_lists_from", results.where.stream, {&results, 1}, count, lists.columns,
                overlap::none, launch_all);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
