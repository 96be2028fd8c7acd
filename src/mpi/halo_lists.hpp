// The lists of a halo's plan in device memory. An entry is one row for one rank, and entries are in
// the order of the links.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct halo_lists {
  std::uint64_t* places = nullptr;  ///< Null if there are none.

  /// Those of this rank's own ghosts once more. Their rows follow, as `indexed::both` wants.
  std::uint64_t* own_places = nullptr;
  std::uint64_t* rows;

  // The entries that name one row form a chain.
  std::uint64_t* after_previous;  ///< One more than the entry before in the chain, or 0.
  std::uint64_t* next;            ///< The entry after, or `UINT64_MAX`.

  explicit halo_lists(const halo_plan& plan)
      : rows(reinterpret_cast<std::uint64_t*>(plan.lists.elements().data) + place_count(plan)),
        after_previous(rows + plan.sent_count),
        next(after_previous + plan.sent_count) {
    if (plan.last_place) {
      places = rows - place_count(plan);
      own_places = places + plan.ghost_count;
    }
  }

  static std::size_t size_for(const halo_plan& plan) {
    return place_count(plan) + 3 * plan.sent_count;
  }

 private:
  static std::size_t place_count(const halo_plan& plan) {
    return plan.last_place ? plan.ghost_count + plan.links[0].received.count : 0;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
