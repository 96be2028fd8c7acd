// `unpack_from`. Where indices name a row twice, only the last of them is used.
#include <array>
#include <lanewise/detail/abi/rows.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "records/launchers.hpp"
#include "rows/repeats.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void unpack(list<target> columns, const range& records, const record_layout& layout,
            const positions& indices) {
  constexpr const char* operation = "unpack_from";
  const range rows{records.data, rows_in(operation, records, layout), layout.bytes, records.where};
  if (rows.size != indices.size) {
    fail<std::invalid_argument>(operation, "there are ", rows.size, " records, but ", indices.size,
                                " indices");
  }
  const std::array<range, 2> inputs{records, indices};
  const bool has_repeats = names_a_row_twice(operation, columns, inputs, indices);
  write_targets(operation, columns[0].where.stream, columns, columns[0].size, inputs, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  const auto unpack_to = [&](const position_list& places, const range& from) {
                    launch_conversion(
                        frame.caller(), direction::to_columns,
                        {from.data, layout, written, places.size, {indexed::target, places}});
                  };
                  if (has_repeats) {
                    const last_mentions last(frame, indices, written[0].size);
                    const std::size_t count = last.rows().size;
                    const loan room = frame.borrow({count, layout.bytes});
                    const range& winners = room.elements();
                    launch_element_copy(frame.caller(), {&winners, 1}, {&rows, 1}, count,
                                        {indexed::source, last.sources()});
                    unpack_to(last.rows(), winners);
                  } else if (indices.size > 0) {
                    unpack_to(position_list::of(indices), rows);
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
