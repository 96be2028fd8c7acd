#include "row_sets/removal.hpp"

#include <array>

#include "movement/launchers.hpp"
#include "row_sets/listing.hpp"
#include "row_sets/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

removal::removal(const call_frame& frame, list<const range> columns, const selection& chosen,
                 bool keeps_order)
    : frame_(frame),
      in_place_{columns, columns},
      counted_(frame, chosen, in_place_.scratch_bytes()),
      keeps_order_(keeps_order) {}

std::size_t removal::count() {
  if (!count_) {
    const std::size_t size = in_place_.sources[0].size;
    const auto [chosen, holes] = counted_.read_totals();
    keeps_order_ = keeps_order_ || (size >= tuning::ordered_removal_from_rows &&
                                    holes > size / tuning::ordered_removal_share);
    if (!keeps_order_ && holes > 0) {
      moves_ = frame_.borrow({2 * holes, position_bytes_for(size)});
    }
    count_ = chosen;
  }
  return *count_;
}

void removal::launch() {
  const std::size_t chosen = keeps_order_ ? 0 : count();
  if (keeps_order_) {  // The count may have decided so.
    in_place_.launch(frame_.caller(), rows().complement(), counted_.extra());
  } else if (moves_) {
    fill_holes(in_place_.sources[0].size - chosen);
  }
}

/// Lists the holes, and then the rows that stay but lie past the new end, and moves those alone.
void removal::fill_holes(std::size_t kept) const {
  const list<const range> columns = in_place_.sources;
  const range& moves = moves_.elements();
  const std::size_t holes = moves.size / 2;
  const position_writer write = position_writer::of(moves);
  const auto past_holes = static_cast<std::ptrdiff_t>(holes - (kept - holes));
  launch_listings(frame_.caller(), std::array{listing{rows(), 0, kept, write},
                                              listing{rows().complement(), kept, columns[0].size,
                                                      write, past_holes}});
  launch_element_copy(frame_.caller(), columns, columns, holes,
                      {indexed::both, position_list::of(moves.part(0, holes))});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
