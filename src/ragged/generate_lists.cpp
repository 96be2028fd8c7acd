// The frame of `ragged::generate`. The lists are written to new memory, since the function may read
// the old ones, and may turn out to be at fault.
#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backend/fail.hpp"
#include "core/position_checks.hpp"
#include "movement/launchers.hpp"
#include "ragged/list_sizing.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A column that has room keeps its address. If CUDA refuses a copy, the table has no lists.
void take_over(const call& caller, list<target> columns, std::vector<buffer>& fresh) {
  for (const target& column : columns) {
    column.owner->set_size(0);
  }
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    const range& written = fresh[i].elements();
    if (written.size > 0 && written.size <= columns[i].owner->capacity()) {
      launch_copy(caller, std::array{columns[i].part(0, written.size)}, {&written, 1});
    }
  }
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    if (const std::size_t size = fresh[i].elements().size; size <= columns[i].owner->capacity()) {
      columns[i].owner->set_size(size);
    } else {
      *columns[i].owner = std::move(fresh[i]);
    }
  }
}

}  // namespace

void generate_lists(const list_target& lists, std::size_t count,
                    callback<const call&, const range&, list<const range>> run) {
  constexpr const char* operation = "ragged::generate";
  write_lists(operation, lists, {}, [&](const call_frame& frame) {
    const loan room = frame.borrow({count, sizeof(std::uint64_t)});
    const range& results = room.elements();
    const auto run_on = [&](list<const range> columns) {
      if (count > 0) {
        run(frame.caller(), results, columns);
      }
    };
    run_on({});

    std::vector<buffer> fresh;
    std::vector<target> columns;
    fresh.reserve(lists.columns.size());
    for (const target& column : lists.columns) {
      buffer& own = fresh.emplace_back(column.owner->empty_like());
      columns.push_back({own.elements(), &own});
    }
    bool has_long_list = false;
    list_sizing sizing(frame, {columns, has_long_list}, results);
    sizing.launch_offsets();
    run_on(column_list(list<target>(columns)));
    if (const std::uint64_t changed = first_outside(operation, {results, false, true}, 1);
        changed < count) {
      fail<std::logic_error>(operation, "the function gave list ", changed,
                             " another length when it was called again");
    }

    sizing.commit();
    take_over(frame.caller(), lists.columns, fresh);
    lists.has_long_list = has_long_list;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
