#include "ragged/list_sizing.hpp"

#include <cstdint>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

list_sizing::list_sizing(const call_frame& frame, const list_target& lists, const range& lengths)
    : lists_(lists),
      entries_(lists.columns.data() + 1, lists.columns.size() - 1),
      scan_(frame, lengths, {scalar_kind::unsigned_integer, lengths.element_bytes},
            list_chunk_entries, found_),
      offset_sizing_(frame.caller().operation, {lists.columns.data(), 1}, lengths.size + 1),
      entry_sizing_(frame.caller().operation, entries_,
                    static_cast<std::size_t>(lesser<uint128>(found_.total, SIZE_MAX))) {}

const range& list_sizing::launch_offsets() {
  for (const target& column : lists_.columns) {
    column.owner->set_size(0);
  }
  scan_.launch_offsets(lists_.columns[0]);
  return lists_.columns[0];
}

void list_sizing::commit() noexcept {
  offset_sizing_.commit();
  entry_sizing_.commit();
  lists_.has_long_list = found_.first_above < list_count_of(lists_.columns[0]);
}

range lone_offset(const stream_on_device& where) {
  constexpr const char* operation = "ragged::offsets";
  const device_scope scope(operation, where);
  const std::int64_t* const zero = lasting_zero({operation, where.stream});
  return {reinterpret_cast<std::byte*>(const_cast<std::int64_t*>(zero)),
          1,
          sizeof *zero,
          {where.stream, scope.device()}};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
