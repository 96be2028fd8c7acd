// Sorts a plan's entries by row, to find those that `add_back` must add to one sum.
#include <cstdint>
#include <cuda/atomic>
#include <lanewise/detail/tile/search.hpp>
#include <utility>

#include "core/host_result.hpp"
#include "mpi/halo_chains.hpp"
#include "row_sets/positions_where.hpp"
#include "sorting/sorted_pairs.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The rows of the entries, ascending.
struct sorted_rows {
  position_list rows;

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool is_first(std::size_t i) const {
    return i == 0 || rows[i - 1] != rows[i];
  }

  /// Whether the row of entry `i` has so many `more` after it.
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool goes_on(std::size_t i, std::size_t more) const {
    return i + more < rows.size && rows[i + more] == rows[i];
  }
};

/// Joins each entry to its neighbours of the same row.
struct chain_writer {
  sorted_rows sorted;
  position_list entries;
  halo_lists lists;
  std::uint32_t* has_crowds;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, std::size_t entry) const {
    lists.after_previous[entry] = sorted.is_first(i) ? 0 : entries[i - 1] + 1;
    lists.next[entry] = sorted.goes_on(i, 1) ? entries[i + 1] : UINT64_MAX;
    if (sorted.is_first(i) && sorted.goes_on(i, longest_chain)) {
      cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(*has_crowds)
          .store(1, cuda::memory_order_relaxed);
    }
  }
};

struct is_crowded {
  sorted_rows sorted;

  LANEWISE_DEVICE_INLINE bool operator[](std::size_t i) const {
    const std::size_t from = i - lesser(i, longest_chain);
    const std::size_t start = from + partition_point(i - from, [&](std::size_t k) {
                                return sorted.rows[from + k] < sorted.rows[i];
                              });
    return sorted.goes_on(start, longest_chain);
  }
};

struct crowd_marker {
  halo_lists lists;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t place, std::size_t entry) const {
    lists.after_previous[entry] = halo_lists::in_a_crowd;
    lists.next[entry] = place;
  }
};

/// The end of the last crowd counts as a start.
struct starts_a_crowd {
  sorted_rows sorted;
  position_list crowded;

  LANEWISE_DEVICE_INLINE bool operator[](std::size_t place) const {
    return place == crowded.size || sorted.is_first(crowded[place]);
  }
};

struct row_of_crowd {
  chosen_entries rows;
  position_list offsets;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t crowd) const {
    return rows[offsets[crowd]];
  }
};

crowded_rows list_crowds(const call_frame& frame, const sorted_pairs& pairs,
                         const halo_lists& lists) {
  const sorted_rows sorted{pairs.keys};
  const loan members = positions_where(frame, sorted.rows.size, is_crowded{sorted});
  const position_list crowded = position_list::of(members.elements());
  launch_map(frame.caller(), crowded.size, chosen_entries{pairs.order, crowded},
             crowd_marker{lists});

  const loan found = positions_where(frame, crowded.size + 1, starts_a_crowd{sorted, crowded});
  const position_list starts = position_list::of(found.elements());
  buffer offsets = make_plan_list(frame, starts.size);
  buffer rows = make_plan_list(frame, starts.size - 1);
  launch_map(frame.caller(), starts.size, starts, position_writer::of(offsets.elements()));
  launch_map(frame.caller(), starts.size - 1, row_of_crowd{{sorted.rows, crowded}, starts},
             position_writer::of(rows.elements()));
  wait(frame.caller());
  return {std::move(rows), std::move(offsets), crowded.size};
}

}  // namespace

void chain_entries(const call_frame& frame, halo_plan& plan) {
  const halo_lists lists(plan);
  const sorted_pairs pairs =
      sort_pairs(frame, radix_keys::below(frame, plan.rows(), plan.last_row.end));
  host_result found(frame.caller(), sizeof(std::uint32_t));
  auto* const flag = reinterpret_cast<std::uint32_t*>(found.data());
  *flag = 0;
  launch_map(frame.caller(), plan.sent_count, pairs.order,
             chain_writer{{pairs.keys}, pairs.order, lists, flag});
  std::uint32_t has_crowds = 0;
  found.read(&has_crowds, 0);
  if (has_crowds != 0) {
    plan.crowds = list_crowds(frame, pairs, lists);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
