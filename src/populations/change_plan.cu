// A block turns the counts of one run of groups into running totals, with neighbouring lanes on
// neighbouring groups. The one that finishes last does the same for the runs, and settles the size.
// Counts of a kind that has not occurred are not read.
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/tile/multi_column_launch.hpp>

#include "backend/block_scan.hpp"
#include "populations/alarm.hpp"
#include "populations/change_plan.hpp"
#include "populations/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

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
    change_stripe* const stripes = log.target.ledger->stripes;
    const bool has_removals = warp{}.vote([&](int i) { return stripes[i].has_removal != 0; }) != 0;
    const bool has_births = warp{}.vote([&](int i) { return stripes[i].claims != 0; }) != 0;
    if (!has_removals && !has_births) {
      if (team.index() == 0) {
        write_plan(team, 0, 0, run_shift);
      }
      return;
    }

    const std::size_t first = std::size_t{team.index()} << run_shift;
    const std::size_t end = lesser(first + (std::size_t{1} << run_shift), group_count);
    std::uint64_t removed = 0;
    std::uint64_t born = 0;
    if (has_removals) {
      removed = total_run(team, parents.removals, first, end, [&](std::size_t group) {
        return cuda::std::popcount(parents.removed[group]);
      });
    }
    if (has_births) {
      born = total_run(team, log.births, first, end,
                       [&](std::size_t group) { return log.births.within_run[group]; });
    }
    if (run_count > 1) {
      if (!team.arrives_last(&log.target.ledger->arrivals)) {
        return;
      }
      removed = has_removals ? total_runs(team, parents.removals) : 0;
      born = has_births ? total_runs(team, log.births) : 0;
    }
    write_plan(team, removed, born, run_shift);
  }

 private:
  /// Replaces `count_of(i)` for `[first, end)` by the sum of those before it, and returns the
  /// total.
  template <class CountOf>
  static LANEWISE_DEVICE_INLINE std::uint64_t scan(const block<lanes>& team, std::uint64_t* sums,
                                                   std::size_t first, std::size_t end,
                                                   CountOf count_of) {
    std::uint64_t total = 0;
    for (; first < end; first += step_groups) {
      struct lane_counts {
        std::uint64_t of_group[items];
      };
      per_lane<lane_counts, lanes> held;
      per_lane<std::uint64_t, lanes> before;
      team.each_lane(lanes, [&](int lane) {
        before[lane] = 0;
        LANEWISE_UNROLL
        for (int i = 0; i < items; ++i) {
          const std::size_t place = first + lane * items + i;
          before[lane] += held[lane].of_group[i] = place < end ? count_of(place) : 0;
        }
      });
      const std::uint64_t of_step = exclusive_scan(team, before);
      team.each_lane(lanes, [&](int lane) {
        LANEWISE_UNROLL
        for (int i = 0; i < items; ++i) {
          if (const std::size_t place = first + lane * items + i; place < end) {
            sums[place] = total + before[lane];
          }
          before[lane] += held[lane].of_group[i];
        }
      });
      total += of_step;
    }
    return total;
  }

  /// A lone run has nothing before it, and any other leaves its total for `total_runs`.
  template <class CountOf>
  static LANEWISE_DEVICE_INLINE std::uint64_t total_run(const block<lanes>& team,
                                                        const group_totals& totals,
                                                        std::size_t first, std::size_t end,
                                                        CountOf count_of) {
    const std::uint64_t total = scan(team, totals.within_run, first, end, count_of);
    team.once([&] { totals.before_run[team.index()] = team.count() > 1 ? total : 0; });
    return total;
  }

  static LANEWISE_DEVICE_INLINE std::uint64_t total_runs(const block<lanes>& team,
                                                         const group_totals& totals) {
    return scan(team, totals.before_run, 0, team.count(),
                [&](std::size_t run) { return totals.before_run[run]; });
  }

  /// It also leaves the stripes zero for the next update.
  LANEWISE_DEVICE_INLINE void write_plan(const block<lanes>& team, std::uint64_t removed,
                                         std::uint64_t born, int run_shift) const {
    change_plan& plan = *log.plan;
    team.for_each_warp(1, [&](int /*only*/, warp own) {
      per_lane<std::uint64_t, warp_lanes> claims;
      own.each_lane([&](int i) {
        change_stripe& stripe = log.target.ledger->stripes[i];
        claims[i] = stripe.claims;
        if (removed + born > 0) {
          stripe.claims = 0;
          stripe.has_removal = 0;
        }
      });
      const bool fits = own.vote([&](int lane) { return lane == 0 && resize(removed, born); }) != 0;
      own.each_lane([&](int i) {
        plan.staged[i] = fits ? lesser<std::uint64_t>(claims[i], log.stripe_slots) : 0;
      });
      own.once([&] { plan.run_shift = run_shift; });
    });
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE bool resize(std::uint64_t removed,
                                                   std::uint64_t born) const {
    const std::size_t size = log.target.present();
    const bool fits = try_resize(log.target, size - removed + born);
    log.plan->old_size = fits ? size : 0;
    log.plan->kept = fits ? size - removed : 0;
    log.plan->born = fits ? born : 0;
    return fits;
  }
};

}  // namespace

void launch_change_plans(const call& caller, const parent_log& parents,
                         list<const update_part> parts) {
  const std::size_t most_groups = cuda::ceil_div(parts[0].log.target.capacity, group_rows);
  const std::size_t blocks = lesser<std::size_t>(
      cuda::ceil_div(most_groups, change_plan_kernel::step_groups), change_plan_kernel::lanes);
  launch_for_columns<change_plan_kernel>(caller, parts.size(), [&](std::size_t i, auto add) {
    add(change_plan_kernel{parents, parts[i].log}, blocks);
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
