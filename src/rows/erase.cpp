// `erase` slides the later rows down.
#include <lanewise/detail/abi/rows.hpp>

#include "core/call_frame.hpp"
#include "rows/slide.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void erase(list<target> columns, std::size_t offset, std::size_t count) {
  constexpr const char* operation = "erase";
  require_subspan(offset, count, columns[0].size, operation);
  require_can_resize(operation, columns);
  const std::size_t later = columns[0].size - offset - count;
  write_targets(operation, columns[0].where.stream, columns, offset + later, {}, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  if (count > 0 && later > 0) {
                    const slide down{written, offset, offset + count, later};
                    down.launch(frame.caller(), frame.borrow(down.scratch_bytes()).data());
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
