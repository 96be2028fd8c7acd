#include <lanewise/detail/abi/selections.hpp>

#include "row_sets/removal.hpp"
#include "selections/selection_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

std::size_t remove_rows(list<target> columns, const selection& chosen, bool keeps_order) {
  const column_list rows(columns);
  const std::size_t size = columns[0].size;
  return write_some_rows("remove_if", columns, rows, chosen, [&](const call_frame& frame) {
    removal job(frame, rows, chosen, keeps_order);
    job.launch();
    return size - job.count();
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
