// The frame of `ragged::for_each`.
#include "ragged/entry_indexer.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void for_each_entry(const list_source& lists, callback<const call&, const entry_index&> launch) {
  constexpr const char* operation = "ragged::for_each";
  const profiler_range named(operation);
  const target entries{lists.columns[1], nullptr, &lists.entries};
  const call_frame frame(operation, entries.where.stream, {&entries, 1}, lists.columns);
  if (const std::size_t count = entries_to_index(frame.caller(), lists); count > 0) {
    frame.run([&] {
      const entry_indexer indexer(frame, count, stretch_entries);
      launch(frame.caller(), indexer.launch(lists.columns[0]));
    });
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
