// A lane looks for the list of each stretch.
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/tile/search.hpp>

#include "ragged/entry_indexer.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct first_list_search {
  entry_index index;
  std::size_t stretch_size;

  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t stretch) const {
    const auto entry =
        static_cast<std::int64_t>(lesser(stretch * stretch_size, index.entry_count() - 1));
    return partition_point(index.list_count,
                           [&](std::size_t number) { return index.offsets[number + 1] <= entry; });
  }
};

}  // namespace

std::size_t entries_to_index(const call& caller, const list_source& lists) {
  const bool has_lists = list_count_of(lists.columns[0]) > 0;
  return has_lists && is_capturing(caller) ? lists.entries.capacity() : lists.columns[1].size;
}

entry_indexer::entry_indexer(const call_frame& frame, std::size_t entry_count,
                             std::size_t stretch_size)
    : caller_(frame.caller()),
      stretch_size_(stretch_size),
      first_lists_(
          frame.borrow({cuda::ceil_div(entry_count, stretch_size) + 1, sizeof(std::size_t)})) {}

entry_index entry_indexer::launch(const range& offsets) const {
  const range& found = first_lists_.elements();
  const entry_index index{reinterpret_cast<const std::int64_t*>(offsets.data),
                          list_count_of(offsets), found.size - 1, first_lists_.data<std::size_t>()};
  launch_map<1>(caller_, found.size, first_list_search{index, stretch_size_},
                position_writer::of(found));
  return index;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
