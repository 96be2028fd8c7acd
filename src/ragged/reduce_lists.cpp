// The frame of `reduce_lists_from`.
#include <cstdint>

#include "movement/launchers.hpp"
#include "ragged/entry_indexer.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void reduce_lists(target results, list<const range> columns, bool has_long_list,
                  callback<const call&, const list_job&> launch) {
  const range& offsets = columns[0];
  const std::size_t entry_count = columns[1].size;
  const auto launch_all = [&](const call_frame& frame, list<const range> written) {
    const call& caller = frame.caller();
    list_job job{reinterpret_cast<const std::int64_t*>(offsets.data), written[0].size, entry_count,
                 written[0].data};
    // A graph must get the same nodes for any lists.
    if (entry_count == 0 || !(has_long_list || is_capturing(caller))) {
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
  write_targets("reduce_lists_from", results.where.stream, {&results, 1}, list_count_of(offsets),
                columns, overlap::none, launch_all);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
