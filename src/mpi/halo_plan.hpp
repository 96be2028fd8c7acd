// A halo's plan. An entry is one row for one rank, and entries are in the order of the links.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/mpi.hpp>
#include <optional>
#include <vector>

#include "core/call_frame.hpp"
#include "mpi/link.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// One list's largest entry, and where it is.
struct largest_entry {
  std::size_t end = 0;  ///< One more than it, or 0 if the list is empty.
  std::size_t position = 0;
};

/// A row that more entries than this name is crowded, and its ghosts are added up by many lanes.
/// This decides the bits of floating-point sums.
inline constexpr std::size_t longest_chain = 128;

/// Room for one of a plan's lists, from the default resource.
inline buffer make_plan_list(const call_frame& frame, std::size_t size) {
  const buffer empty(sizeof(std::uint64_t), 1, {frame.caller().stream, frame.device()}, nullptr);
  buffer entries = empty.with_capacity(frame.caller().operation, size);
  entries.set_size(size);
  return entries;
}

/// The entries of the crowded rows have a place each in one list, row after row.
struct crowded_rows {
  buffer rows;
  buffer offsets;  ///< Into that list.
  std::size_t entry_count;
};

/// Its buffers have the default stream, since the user's need not outlast the plan.
struct halo_plan {
  std::vector<link> links;  ///< By distance. The first is to this rank.
  std::size_t sent_count = 0;
  std::size_t ghost_count = 0;
  largest_entry last_row;
  std::optional<largest_entry> last_place;  ///< If there are places.
  std::optional<std::uint64_t> shared_row;  ///< One that is named, and is a place too.
  buffer lists{sizeof(std::uint64_t), 1, {}, nullptr};
  std::optional<crowded_rows> crowds;

  /// The places, and those of this rank's own ghosts once more.
  [[nodiscard]] std::size_t place_count() const {
    return last_place ? ghost_count + links[0].received.count : 0;
  }

  /// The row of each entry.
  [[nodiscard]] range rows() const { return lists.elements().part(place_count(), sent_count); }
};

/// What `halo_plan::lists` holds.
struct halo_lists {
  static constexpr std::uint64_t in_a_crowd = UINT64_MAX;
  std::uint64_t* places = nullptr;  ///< Null if there are none.

  /// Those of this rank's own ghosts once more. Their rows follow, as `indexed::both` wants.
  std::uint64_t* own_places = nullptr;
  std::uint64_t* rows;

  // The entries that name one row form a chain. For a crowded row these are `in_a_crowd`, and the
  // entry's place among the crowds.
  std::uint64_t* after_previous;  ///< One more than the entry before in the chain, or 0.
  std::uint64_t* next;            ///< The entry after, or `UINT64_MAX`.

  explicit halo_lists(const halo_plan& plan)
      : rows(reinterpret_cast<std::uint64_t*>(plan.rows().data)),
        after_previous(rows + plan.sent_count),
        next(after_previous + plan.sent_count) {
    if (plan.last_place) {
      places = rows - plan.place_count();
      own_places = places + plan.ghost_count;
    }
  }

  static std::size_t size_for(const halo_plan& plan) {
    return plan.place_count() + 3 * plan.sent_count;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
