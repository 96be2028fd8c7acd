// A block turns the counts of one run of groups into running totals, with neighbouring lanes on
// neighbouring groups. The one that finishes last does the same for the runs, and settles the size.
// Counts of a kind that has not occurred are not read.
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/tile/multi_column_launch.hpp>

#include "backend/block_scan.hpp"
#include "populations/change_plan.hpp"
#include "populations/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct change_counts {
  std::uint64_t removed;
  std::uint64_t born;

  LANEWISE_HOST_DEVICE change_counts operator+(const change_counts& other) const {
    return {removed + other.removed, born + other.born};
  }
};

/// A list of each kind of count. Null stands for a kind that has not occurred.
struct change_lists {
  std::uint64_t* removed;
  std::uint64_t* born;

  LANEWISE_DEVICE_INLINE void store(std::size_t i, const change_counts& counts) const {
    if (removed != nullptr) {
      removed[i] = counts.removed;
    }
    if (born != nullptr) {
      born[i] = counts.born;
    }
  }
};

struct change_plan_kernel {
  static constexpr int lanes = tuning::plan_lanes;
  static constexpr bool is_light = false;
  static constexpr int items = tuning::planned_groups_per_lane;
  static constexpr std::size_t step_groups = std::size_t{lanes} * items;
  struct shared_storage {};

  parent_log parents;
  birth_log log;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> whole, shared_storage& /*unused*/) const {
    const std::size_t group_count = cuda::ceil_div(*parents.visited, group_rows);
    const int run_shift = cuda::std::bit_width(group_count / lanes | (step_groups - 1));
    const auto run_count =
        static_cast<unsigned>(group_count > 0 ? (group_count - 1) >> run_shift : 0) + 1;
    if (whole.index() >= run_count) {
      return;
    }
    const block<lanes> team = whole.among(0, run_count);
    const change_stripe* const stripes = log.target.ledger->stripes;
    const bool has_removals = warp{}.vote([&](int i) { return stripes[i].has_removal != 0; }) != 0;
    const bool has_births = warp{}.vote([&](int i) { return stripes[i].claims != 0; }) != 0;
    if (!has_removals && !has_births) {
      if (team.index() == 0) {
        write_plan(team, {}, run_shift);
      }
      return;
    }

    const change_lists of_groups{has_removals ? parents.removals.within_run : nullptr,
                                 has_births ? log.births.within_run : nullptr};
    const change_lists of_runs{has_removals ? parents.removals.before_run : nullptr,
                               has_births ? log.births.before_run : nullptr};
    const std::size_t first = std::size_t{team.index()} << run_shift;
    change_counts total = scan(
        team, of_groups, first, lesser(first + (std::size_t{1} << run_shift), group_count),
        [&](std::size_t group) {
          return change_counts{static_cast<std::uint64_t>(
                                   cuda::std::popcount(has_removals ? parents.removed[group] : 0U)),
                               has_births ? of_groups.born[group] : 0};
        });
    team.once([&] { of_runs.store(team.index(), run_count > 1 ? total : change_counts{}); });
    if (run_count > 1) {
      if (!team.arrives_last(&log.target.ledger->arrivals)) {
        return;
      }
      total = scan(team, of_runs, 0, run_count, [&](std::size_t run) {
        return change_counts{has_removals ? of_runs.removed[run] : 0,
                             has_births ? of_runs.born[run] : 0};
      });
    }
    write_plan(team, total, run_shift);
  }

 private:
  /// Stores the sum of `counts_of` those before it for each of `[first, end)`, and returns the
  /// total.
  template <class CountsOf>
  static LANEWISE_DEVICE_INLINE change_counts scan(const block<lanes>& team,
                                                   const change_lists& sums, std::size_t first,
                                                   std::size_t end, CountsOf counts_of) {
    struct lane_counts {
      change_counts each[items];
    };
    change_counts total{};
    for (; first < end; first += step_groups) {
      per_lane<lane_counts, lanes> held;
      per_lane<change_counts, lanes> before;
      team.each_lane(lanes, [&](int lane) {
        LANEWISE_UNROLL
        for (int i = 0; i < items; ++i) {
          const std::size_t place = first + lane * items + i;
          held[lane].each[i] = place < end ? counts_of(place) : change_counts{};
        }
        before[lane] = {};
        for (const change_counts& own : held[lane].each) {
          before[lane] = before[lane] + own;
        }
      });
      const change_counts of_step = exclusive_scan(team, before);
      team.each_lane(lanes, [&](int lane) {
        LANEWISE_UNROLL
        for (int i = 0; i < items; ++i) {
          if (const std::size_t place = first + lane * items + i; place < end) {
            sums.store(place, total + before[lane]);
          }
          before[lane] = before[lane] + held[lane].each[i];
        }
      });
      total = total + of_step;
    }
    return total;
  }

  /// It also leaves the stripes zero for the next update.
  LANEWISE_DEVICE_INLINE void write_plan(const block<lanes>& team, const change_counts& total,
                                         int run_shift) const {
    team.for_each_warp(1, [&](int /*only*/, warp own) {
      per_lane<std::uint64_t, warp_lanes> claims;
      own.each_lane([&](int i) { claims[i] = log.target.ledger->stripes[i].claims; });
      const bool fits =
          own.vote([&](int lane) { return lane == 0 && resize(total, run_shift); }) != 0;
      own.each_lane([&](int i) {
        log.plan->staged[i] = fits ? lesser<std::uint64_t>(claims[i], log.stripe_slots) : 0;
        if (total.removed + total.born > 0) {
          log.target.ledger->stripes[i].claims = 0;
          log.target.ledger->stripes[i].has_removal = 0;
        }
      });
    });
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool resize(const change_counts& total,
                                                   int run_shift) const {
    const std::size_t size = log.target.present();
    const bool fits = log.target.try_resize(size - total.removed + total.born);
    log.plan->old_size = fits ? size : 0;
    log.plan->kept = fits ? size - total.removed : 0;
    log.plan->born = fits ? total.born : 0;
    log.plan->run_shift = run_shift;
    return fits;
  }
};

}  // namespace

void launch_change_plans(const call& caller, const parent_log& parents,
                         list<const update_part> parts) {
  const std::size_t most_groups = cuda::ceil_div(parts[0].log.target.capacity, group_rows);
  const auto blocks = lesser<std::size_t>(
      cuda::ceil_div(most_groups, change_plan_kernel::step_groups), change_plan_kernel::lanes);
  launch_for_columns<change_plan_kernel>(caller, parts.size(), [&](std::size_t i, auto add) {
    add(change_plan_kernel{parents, parts[i].log}, blocks);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
