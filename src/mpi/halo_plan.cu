// Makes the plan of an `mpi::halo`.
#include <array>
#include <atomic>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/abi/reductions.hpp>
#include <optional>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "mpi/halo_lists.hpp"
#include "mpi/routes.hpp"
#include "mpi/transport.hpp"
#include "mpi/tuning.hpp"
#include "rows/borrow.hpp"
#include "rows/map_positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Read as unsigned, a negative one is the largest, and so is found too.
largest_entry largest_of(const char* operation, const char* what, const positions& entries) {
  if (entries.size == 0) {
    return {};
  }
  const std::size_t position = find_position(
      operation, entries, {scalar_kind::unsigned_integer, entries.element_bytes}, true);
  const std::uint64_t largest = bits_at(operation, entries, position);
  if (largest >= limit_for(entries, PTRDIFF_MAX)) {
    fail<std::out_of_range>(operation, "the ", what, " ", value_at(operation, entries, position),
                            " at position ", position, " names no row");
  }
  return {largest + 1, position};
}

/// Takes the entries as sorted by row, and joins each to its neighbours there.
struct chain_writer {
  position_list rows;
  position_list entries;
  std::uint64_t* after_previous;
  std::uint64_t* next;

  LANEWISE_DEVICE void operator()(std::size_t i, std::size_t entry) const {
    after_previous[entry] = i > 0 && rows[i - 1] == rows[i] ? entries[i - 1] + 1 : 0;
    next[entry] = i + 1 < rows.size && rows[i + 1] == rows[i] ? entries[i + 1] : UINT64_MAX;
  }
};

void launch_chains(const call_frame& frame, const halo_plan& plan, const halo_lists& lists) {
  if (plan.sent_count == 0) {
    return;
  }
  const range rows{
      reinterpret_cast<std::byte*>(lists.rows), plan.sent_count, sizeof *lists.rows, {}};
  const sort_bins bins{plan.last_row.end, {}};
  const sorted_pairs pairs(frame, {}, {rows, scalar_kind::unsigned_integer}, &bins, false);
  launch_map(frame.caller(), rows.size, pairs.order(),
             chain_writer{pairs.keys(), pairs.order(), lists.after_previous, lists.next});
}

void write_lists(const call_frame& frame, halo_plan& plan, const routes& ways,
                 const positions* places) {
  const call& caller = frame.caller();
  if (places != nullptr && places->size != plan.ghost_count) {
    fail<std::invalid_argument>(caller.operation, "there are ", plan.ghost_count, " ghosts, but ",
                                places->size, " places");
  }
  plan.lists = borrow(frame, {}, {halo_lists::size_for(plan), sizeof(std::uint64_t)});
  const halo_lists lists(plan);
  ways.launch_listing(lists.rows);
  launch_chains(frame, plan, lists);
  if (places != nullptr) {
    const position_list all = position_list::of(*places);
    const row_run own = plan.links[0].received;
    launch_map(caller, all.size, all, position_writer{lists.places, true});
    launch_map(caller, own.count, all.part(own.first, own.count),
               position_writer{lists.own_places, true});
  }
}

/// Has the library keep the blocks that the plan's uses will borrow.
void prepare_blocks(const call& caller, const communicator& everyone) {
  const transport window(caller, everyone, 1);
  const block_lease landing(caller, tuning::round_bytes, block_kind::device);
}

/// Counts this process's plans. Rank 0's count names one.
std::atomic<std::uint64_t> plans_made{0};

}  // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access): or the agreement would have thrown.
halo_plan plan_halo(const collective_call& together, const positions& indices,
                    const positions& ranks, const positions* places) {
  const char* const operation = together.operation;
  const profiler_range named(operation);
  std::optional<call_frame> frame;
  std::optional<routes> ways;
  halo_plan plan;
  work_together(together, [&] {
    require_equal_sizes(operation, std::array<range, 2>{indices, ranks});
    const std::array<range, 3> inputs{indices, ranks, places != nullptr ? *places : indices};
    frame.emplace(operation, indices.where.stream, list<const target>(), inputs);
    frame->require_can_wait();
    plan.last_row = largest_of(operation, "index", indices);
    if (places != nullptr) {
      plan.last_place = largest_of(operation, "place", *places);
    }
    frame->run(
        [&] { ways.emplace(*frame, target{}, together.ranks, indices, ranks, ranks_by::entry); });
  });

  ways->tell_ranks();
  plan.number = ++plans_made;
  together.ranks.broadcast(&plan.number, sizeof plan.number, 0);

  work_together(together, [&] {
    plan.links = ways->links();
    plan.sent_count = indices.size;
    plan.ghost_count = ways->received_count();
    prepare_blocks(frame->caller(), together.ranks);
    frame->run([&] { write_lists(*frame, plan, *ways, places); });
    wait(frame->caller());
  });
  return plan;
}
// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace detail
LANEWISE_END_NAMESPACE
