// The frame of `ragged::for_each`.
#include "ragged/entry_indexer.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void for_each_entry(list<const range> columns, const buffer& lender,
                    callback<const call&, const entry_index&> launch) {
  constexpr const char* operation = "ragged::for_each";
  const profiler_range named(operation);
  const target offsets{columns[0], nullptr, &lender};
  const call_frame frame(operation, offsets.where.stream, {&offsets, 1}, columns);
  if (columns[1].size > 0) {
    frame.run([&] {
      const entry_indexer indexer(frame, columns[1].size, stretch_entries);
      launch(frame.caller(), indexer.launch(columns[0]));
    });
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
