#include <array>

#include "movement/launchers.hpp"
#include "rows/removal.hpp"
#include "rows/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

removal::removal(const call& caller, list<const range> columns, const selection& chosen,
                 bool keeps_order)
    : caller_(caller),
      in_place_{columns, columns},
      counted_(caller, chosen, in_place_.scratch_bytes()),
      keeps_order_(keeps_order),
      lease_(caller) {}

std::size_t removal::count() {
  if (!count_) {
    const std::size_t size = in_place_.sources[0].size;
    const auto [chosen, holes] = counted_.read_totals();
    keeps_order_ = keeps_order_ || (size >= tuning::ordered_removal_from_rows &&
                                    holes > size / tuning::ordered_removal_share);
    if (!keeps_order_ && holes > 0) {
      moves_ = room_for_positions(lease_, 2 * holes, size);
    }
    count_ = chosen;
  }
  return *count_;
}

void removal::launch() {
  const std::size_t chosen = keeps_order_ ? 0 : count();
  if (keeps_order_) {  // The count may have decided so.
    in_place_.launch(caller_, rows().complement(), counted_.extra());
  } else if (moves_.size > 0) {
    fill_holes(in_place_.sources[0].size - chosen);
  }
}

/// Lists the holes, and then the rows that stay but lie past the new end, and moves those alone.
void removal::fill_holes(std::size_t kept) const {
  const list<const range> columns = in_place_.sources;
  const std::size_t holes = moves_.size / 2;
  const position_writer write = position_writer::of(moves_);
  const auto past_holes = static_cast<std::ptrdiff_t>(holes - (kept - holes));
  launch_listings(
      caller_, std::array{listing{rows(), 0, kept, write},
                          listing{rows().complement(), kept, columns[0].size, write, past_holes}});
  launch_element_copy(caller_, columns, columns, holes,
                      {indexed::both, position_list::of(moves_.part(0, holes))});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
