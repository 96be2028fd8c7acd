// Makes the plan of an `mpi::halo`.
#include <array>
#include <atomic>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/abi/reductions.hpp>
#include <memory>
#include <optional>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "mpi/halo_chains.hpp"
#include "mpi/halo_plan.hpp"
#include "mpi/routes.hpp"
#include "mpi/transport.hpp"
#include "mpi/tuning.hpp"
#include "row_sets/named_rows.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The largest of `entries`, which stand for some of the user's `given` ones. Entry `i` is the one
/// at `position_of(i)`. Read as unsigned, a negative one is the largest, and so is found too.
template <class PositionOf>
largest_entry largest_of(const char* operation, const char* what, const range& entries,
                         const positions& given, PositionOf position_of) {
  if (entries.size == 0) {
    return {};
  }
  const std::size_t position = position_of(find_position(
      operation, entries, {scalar_kind::unsigned_integer, entries.element_bytes}, true));
  const std::uint64_t largest = bits_at(operation, given, position);
  if (largest >= limit_for(given, PTRDIFF_MAX)) {
    fail<std::out_of_range>(operation, "the ", what, " ", value_at(operation, given, position),
                            " at position ", position, " names no row");
  }
  return {largest + 1, position};
}

void write_places(const call_frame& frame, halo_plan& plan, const positions& places,
                  std::size_t end) {
  const call& caller = frame.caller();
  const halo_lists lists(plan);
  const position_list all = position_list::of(places);
  const row_run own = plan.links[0].received;
  launch_map(caller, all.size, all, position_writer{lists.places, true});
  launch_map(caller, own.count, all.part(own.first, own.count),
             position_writer{lists.own_places, true});

  const named_rows taken(frame, places.size, end);
  if (const std::optional<std::uint64_t> place = taken.add(places)) {
    fail<std::invalid_argument>(caller.operation, "row ", *place, " is the place of two ghosts");
  }
  plan.shared_row = taken.find(plan.rows());
}

void write_lists(const call_frame& frame, halo_plan& plan, const routes& ways,
                 const positions& indices, const positions* places) {
  const call& caller = frame.caller();
  if (places != nullptr && places->size != plan.ghost_count) {
    fail<std::invalid_argument>(caller.operation, "there are ", plan.ghost_count, " ghosts, but ",
                                places->size, " places");
  }
  plan.lists = make_plan_list(frame, halo_lists::size_for(plan));
  ways.launch_listing(halo_lists(plan).rows);
  plan.last_row = largest_of(caller.operation, "index", plan.rows(), indices,
                             [&](std::size_t entry) { return ways.position_of(entry); });
  if (places != nullptr && plan.last_place) {
    write_places(frame, plan, *places, plan.last_place->end);
  }
  if (plan.sent_count > 0) {
    chain_entries(frame, plan);
  }
}

/// Nothing is under way on them, and a use orders nothing with them.
void leave_stream(halo_plan& plan) {
  plan.lists.set_stream({});
  if (plan.crowds) {
    plan.crowds->rows.set_stream({});
    plan.crowds->offsets.set_stream({});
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

void halo_plan_deleter::operator()(const halo_plan* plan) const noexcept { delete plan; }

// NOLINTBEGIN(bugprone-unchecked-optional-access): or the agreement would have thrown.
planned_halo plan_halo(const collective_call& together, const positions& indices,
                       const positions& ranks, const positions* places) {
  const char* const operation = together.operation;
  const profiler_range named(operation);
  std::optional<call_frame> frame;
  std::optional<routes> ways;
  std::unique_ptr<halo_plan> plan;

  work_together(together, [&] {
    plan = std::make_unique<halo_plan>();
    require_equal_sizes(operation, std::array<range, 2>{indices, ranks});
    const std::array<range, 3> inputs{indices, ranks, places != nullptr ? *places : indices};
    frame.emplace(operation, indices.where.stream, list<const target>(), inputs);
    frame->require_can_wait();

    if (places != nullptr) {
      plan->last_place =
          largest_of(operation, "place", *places, *places, [](std::size_t ghost) { return ghost; });
    }
    frame->run([&] { ways.emplace(*frame, together.ranks, indices, ranks, ranks_by::entry); });
  });

  ways->tell_ranks();
  std::uint64_t number = ++plans_made;
  together.ranks.broadcast(&number, sizeof number, 0);

  work_together(together, [&] {
    plan->links = ways->links();
    plan->sent_count = ways->sent_count();
    plan->ghost_count = ways->received_count();
    frame->run([&] { write_lists(*frame, *plan, *ways, indices, places); });
    prepare_blocks(frame->caller(), together.ranks);
    wait(frame->caller());
    leave_stream(*plan);
  });
  return {{plan.release(), {}}, number, ways->received_count()};
}
// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace detail
LANEWISE_END_NAMESPACE
