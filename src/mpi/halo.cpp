// The uses of a halo's plan: `gather` and `add_back`.
#include <array>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/abi/mpi.hpp>
#include <optional>
#include <stdexcept>
#include <vector>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "mpi/ghost_sums.hpp"
#include "mpi/halo_plan.hpp"
#include "mpi/transport.hpp"
#include "mpi/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void require_reach(const char* operation, const char* what, largest_entry last, std::size_t size) {
  if (last.end > size) {
    fail<std::out_of_range>(operation, "the ", what, " ", last.end - 1, " at position ",
                            last.position, " does not lie within ", size, " elements");
  }
}

/// The part of a column that the plan names, since its ghosts may follow that.
range named_part(const halo_call& use, const range& column, const range& ghosts) {
  const char* const operation = use.together.operation;
  if (use.plan == nullptr) {
    fail<std::invalid_argument>(operation, "the halo was moved from");
  }
  const halo_plan& plan = *use.plan;
  require_reach(operation, "index", plan.last_row, column.size);
  if (plan.last_place) {
    require_reach(operation, "place", *plan.last_place, ghosts.size);
    if (is_same_range(column, ghosts)) {
      if (plan.shared_row) {
        fail<std::invalid_argument>(
            operation, "row ", *plan.shared_row,
            " is both named and a ghost's place, so the ghosts need a range of their own");
      }
      return column;
    }
  }
  return column.part(0, plan.last_row.end);
}

/// What both uses need, once their columns are known to be long enough.
struct halo_frame {
  call_frame frame;
  wire_format format;
  halo_lists lists;
  std::optional<transport> carrier;

  halo_frame(const halo_call& use, list<const target> written, column_list read)
      : frame(use.together.operation, written[0].where.stream, written, read),
        format(read),
        lists(*use.plan) {
    const char* const operation = use.together.operation;
    require_disjoint(operation, written, read,
                     use.plan->last_place ? overlap::same_range : overlap::none);
    read.push_back(use.plan->lists.elements());
    common_device(operation, written, read);
    frame.require_can_wait();
    frame.run([] {});  // The columns' streams need no order afterwards, since the call waits.
    carrier.emplace(frame.caller(), use.together.ranks, format.bytes());
  }

  [[nodiscard]] position_list rows() const { return {lists.rows, 0, true}; }
  [[nodiscard]] position_list places() const { return {lists.places, 0, true}; }
};

/// Calls `step` on this rank alone, or else has all ranks agree that it has worked.
void take_step(const halo_call& use, callback<> step) {
  use.is_checked ? work_together(use.together, step) : step();
}

/// The ghosts of this rank's own rows need no message.
void copy_own_ghosts(const halo_frame& job, const link& own, list<const range> sources,
                     list<const range> ghosts) {
  const std::size_t count = own.sent.count;
  if (count == 0) {
    return;
  }
  if (job.lists.places != nullptr) {
    launch_element_copy(job.frame.caller(), ghosts, sources, count,
                        {indexed::both, {job.lists.own_places, count, true}});
    return;
  }
  launch_element_copy(job.frame.caller(), column_list(ghosts, own.received.first, count), sources,
                      count, {indexed::source, job.rows().part(0, count)});
}

addition addition_in(const summand_types& types, std::size_t column) {
  return types.quantum ? addition::fixed_point : addition_for(types.columns[column].kind);
}

/// Only a set's columns can be of the wrong kind.
void require_can_add(const char* operation, const summand_types& ghosts,
                     const summand_types& targets) {
  if (ghosts.quantum != targets.quantum) {
    fail<std::invalid_argument>(operation, "the ghosts' quantum is ", ghosts.quantum.value_or(0),
                                ", but the target's is ", targets.quantum.value_or(0));
  }
  for (std::size_t i = 0; i < targets.columns.size(); ++i) {
    if (addition_in(targets, i) == addition::none ||
        ghosts.columns[i].kind != targets.columns[i].kind) {
      fail<std::invalid_argument>(operation, "column ", i,
                                  " must hold one type of integer, float or double on both sides");
    }
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access): the second step has what the first has made.

void gather_ghosts(const halo_call& use, list<const range> sources, list<target> ghosts) {
  const profiler_range named(use.together.operation);
  std::optional<halo_frame> job;
  std::optional<target_sizing> sizing;
  take_step(use, [&] {
    column_list read;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      read.push_back(named_part(use, sources[i], ghosts[i]));
    }
    job.emplace(use, ghosts, read);
    sizing.emplace(use.together.operation, ghosts,
                   use.plan->last_place ? ghosts[0].size : use.plan->ghost_count);
  });

  take_step(use, [&] {
    const call& caller = job->frame.caller();
    const column_list written(ghosts);
    const auto pack = [&](row_run entries, std::byte* records) {
      job->format.convert(caller, direction::to_records, records, sources, job->rows(), entries);
    };
    const auto unpack = [&](row_run some, std::byte* records) {
      job->format.convert(caller, direction::to_columns, records, written, job->places(), some);
    };
    job->carrier->run(use.plan->links, heading::out, pack, unpack,
                      [&] { copy_own_ghosts(*job, use.plan->links[0], sources, written); });
  });
  sizing->commit();
}

void add_ghosts(const halo_call& use, list<const range> ghosts, list<target> targets,
                const summand_types& of_ghosts, const summand_types& of_targets) {
  const char* const operation = use.together.operation;
  const profiler_range named(operation);
  std::optional<halo_frame> job;
  std::optional<block_lease> landing;  // The sums read bytes at random, which the bus is slow at.
  loan crowds;
  std::vector<ghost_sums> sums;
  take_step(use, [&] {
    require_can_add(operation, of_ghosts, of_targets);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      targets[i] = {named_part(use, targets[i], ghosts[i]), nullptr, targets[i].lender};
    }
    if (!use.plan->last_place && ghosts[0].size != use.plan->ghost_count) {
      fail<std::invalid_argument>(operation, "there are ", use.plan->ghost_count, " ghosts, but ",
                                  ghosts[0].size, " rows to add");
    }
    if (of_ghosts.copies.count > 1) {
      const bool is_narrow = ghosts[0].element_bytes == sizeof(grid_cell<float>);
      (is_narrow ? collect_copies<float> : collect_copies<double>)(operation, {ghosts[0], nullptr},
                                                                   of_ghosts.copies);
    }
    job.emplace(use, targets, column_list(ghosts));
    landing.emplace(job->frame.caller(), tuning::round_bytes, block_kind::device);
    std::size_t bytes = 0;
    for (const target& column : targets) {
      bytes += ghost_sums::scratch_bytes(*use.plan, column.element_bytes);
    }
    crowds = bytes > 0 ? job->frame.borrow(bytes) : loan();
    std::byte* scratch = crowds.data();
    for (std::size_t i = 0; i < targets.size(); ++i) {
      sums.emplace_back(*use.plan, targets[i], addition_in(of_targets, i), scratch);
      scratch += ghost_sums::scratch_bytes(*use.plan, targets[i].element_bytes);
    }
  });

  take_step(use, [&] {
    const call& caller = job->frame.caller();
    const wire_format& format = job->format;
    const auto pack = [&](row_run some, std::byte* records) {
      format.convert(caller, direction::to_records, records, ghosts, job->places(), some);
    };
    const auto add_records = [&](row_run entries, std::byte* records) {
      const range landed{landing->data(), entries.count, format.bytes(), {}};
      launch_copy(caller, {&landed, 1},
                  std::array{range{records, entries.count, format.bytes(), {}}});
      for (std::size_t i = 0; i < targets.size(); ++i) {
        sums[i].launch_adds(caller,
                            {job->lists, entries, {landed.data + format.offset(i), landed.pitch}});
      }
    };
    const auto add_own = [&] {
      const link& own = use.plan->links[0];
      const std::uint64_t* const places = job->lists.own_places;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        const range values =
            places != nullptr ? ghosts[i] : ghosts[i].part(own.received.first, own.received.count);
        sums[i].launch_adds(caller, {job->lists, own.sent, values.elements(), places});
      }
    };
    job->carrier->run(use.plan->links, heading::back, pack, add_records, add_own);
    if (use.plan->crowds) {
      for (const ghost_sums& column : sums) {
        column.launch_crowds(caller);
      }
      wait(caller);
    }
  });
}

// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace detail
LANEWISE_END_NAMESPACE
