// The scan takes two launches over the same runs (scan_runs.hpp). The first sums each run, which
// also checks counts. The second goes through its run a tile at a time: neighbouring lanes read and
// write neighbouring entries, and between the two each lane totals a few in shared memory.
//
// No block waits for another, so floating-point sums have one order. A CPU keeps to that order by
// running these very kernels, and has plain loops for integers.
#include <cstdint>
#include <lanewise/detail/tile/unit_split.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>

#include "backend/block_scan.hpp"
#include "core/host_result.hpp"
#include "tools/scan.hpp"
#include "tools/scan_runs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A total of counts must not wrap before it is checked.
template <class Sum>
using survey_of = run_survey<std::conditional_t<std::is_integral_v<Sum>, uint128, Sum>>;

struct join_surveys {
  template <class Survey>
  LANEWISE_DEVICE_INLINE Survey operator()(const Survey& a, const Survey& b) const {
    return {a.total + b.total, lesser(a.first_above, b.first_above)};
  }
};

/// Folds the surveys of the first `count` runs into lane 0's.
template <class Sum, int Lanes>
LANEWISE_DEVICE_INLINE void join_runs(const block<Lanes>& team,
                                      per_lane<survey_of<Sum>, Lanes>& surveys,
                                      const scan_runs<Sum>& runs, const survey_of<Sum>* of_runs,
                                      int count) {
  team.each_lane(Lanes, [&](int lane) {
    surveys[lane] = {runs.nothing, runs.size};
    for (int run = lane; run < count; run += Lanes) {
      surveys[lane] = join_surveys{}(surveys[lane], of_runs[run]);
    }
  });
  team.combine(surveys, Lanes, join_surveys{});
}

template <class Sum>
struct run_total_kernel {
  static constexpr int lanes = scan_runs<Sum>::lanes;
  static constexpr bool is_light = false;
  using has_block_per_thread = std::is_integral<Sum>;
  using survey = survey_of<Sum>;
  struct shared_storage {};

  scan_runs<Sum> runs;
  survey* of_runs;
  unsigned* arrivals;
  std::uint64_t limit;
  survey* result;  // May be null.

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    per_lane<survey, lanes> surveys;
    team.each_lane(lanes, [&](int lane) {
      surveys[lane] = {runs.nothing, runs.size};
      runs.for_each_tile(team.index(), [&](std::size_t first) {
        survey of_tile{runs.nothing, runs.size};
        runs.for_each_number(first, lane,
                             [&](int place, Sum number) { add(of_tile, first + place, number); });
        surveys[lane] = join_surveys{}(surveys[lane], of_tile);
      });
    });
    team.combine(surveys, lanes, join_surveys{});
    hand_in(team, surveys);
  }

  LANEWISE_DEVICE_INLINE void add(survey& found, [[maybe_unused]] std::size_t row,
                                  Sum number) const {
    found.total += number;
    if constexpr (std::is_integral_v<Sum>) {
      if (number > limit) {
        found.first_above = lesser(found.first_above, row);
      }
    }
  }

  /// Lane 0 has the run's survey.
  LANEWISE_DEVICE_INLINE void hand_in(const block<lanes>& team,
                                      per_lane<survey, lanes>& surveys) const {
    team.once([&] { of_runs[team.index()] = surveys[0]; });
    if (result != nullptr && team.arrives_last(arrivals)) {
      join_runs(team, surveys, runs, of_runs, team.count());
      team.once([&] { *result = surveys[0]; });
    }
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const run_total_kernel<std::uint64_t>& kernel,
                                     const Block& block) {
  per_lane<count_survey, tuning::scan_lanes> surveys;
  surveys[0] = {0, kernel.runs.size};
  if (kernel.result != nullptr) {
    surveys[0] = kernel.runs.fold_run(block, surveys[0], [&](auto survey, auto row, auto count) {
      kernel.add(survey, row, count);
      return survey;
    });
  } else if (block.index() + 1 < block.count()) {  // Only the checks need the last run's total.
    surveys[0].total = kernel.runs.fold_run(
        block, std::uint64_t{0}, [](auto sum, auto /*row*/, auto count) { return sum + count; });
  }
  kernel.hand_in(block, surveys);
}

/// Which numbers an entry of the result adds up. Offsets have one entry more, for the total.
enum class scan_kind : unsigned char { before_own, with_own };

template <class Sum, scan_kind Kind>
struct running_sum_kernel {
  static constexpr int lanes = scan_runs<Sum>::lanes;
  static constexpr bool is_light = false;
  static constexpr int items = scan_runs<Sum>::items;
  using has_block_per_thread = std::is_integral<Sum>;
  struct shared_storage {
    Sum tile[scan_runs<Sum>::tile_size];
    Sum before_run;
  };

  scan_runs<Sum> runs;
  const survey_of<Sum>* of_runs;
  strided<std::byte> sums;
  int sum_bytes;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    per_lane<survey_of<Sum>, lanes> earlier;
    join_runs(team, earlier, runs, of_runs, team.index());
    team.once([&] { shared.before_run = static_cast<Sum>(earlier[0].total); });
    team.barrier();

    Sum within_run = runs.nothing;
    runs.for_each_tile(team.index(), [&](std::size_t first) {
      team.each_lane(lanes, [&](int lane) {
        runs.for_each_number(first, lane,
                             [&](int place, Sum number) { shared.tile[place] = number; });
      });
      team.barrier();
      within_run += scan_tile(team, shared.tile, shared.before_run + within_run);
      team.barrier();
      team.each_lane(lanes, [&](int lane) { write_sums(shared.tile, first, lane); });
    });
  }

 private:
  LANEWISE_DEVICE_INLINE void write_sums(const Sum* tile, std::size_t first, int lane) const {
    const typename scan_runs<Sum>::template lane_entries<std::byte> own(
        sums, runs.size + (Kind == scan_kind::before_own ? 1 : 0), first, lane);
    const auto store_as = [&](auto kind) {
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        if (own.has(i)) {
          block<lanes>::store(own[i], static_cast<decltype(kind)>(tile[i * lanes + lane]));
        }
      }
    };
    if constexpr (std::is_integral_v<Sum>) {
      with_unit(sum_bytes, store_as);
    } else {
      store_as(Sum{});
    }
  }

  /// Turns numbers into running sums from `before`, and returns their total. `before` is added
  /// last, so that small numbers still count beside a large one.
  static LANEWISE_DEVICE_INLINE Sum scan_tile(const block<lanes>& team, Sum* tile, Sum before) {
    per_lane<Sum, lanes> running;
    team.each_lane(lanes, [&](int lane) {
      running[lane] = scan_runs<Sum>::nothing;
      for (int i = 0; i < items; ++i) {
        running[lane] += tile[lane * items + i];
      }
    });
    const Sum total = exclusive_scan(team, running);
    team.each_lane(lanes, [&](int lane) {
      for (int i = 0; i < items; ++i) {
        const Sum with_own = running[lane] + tile[lane * items + i];
        tile[lane * items + i] = before + (Kind == scan_kind::with_own ? with_own : running[lane]);
        running[lane] = with_own;
      }
    });
    return total;
  }
};

template <scan_kind Kind, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const running_sum_kernel<std::uint64_t, Kind>& kernel,
                                     const Block& block) {
  std::uint64_t before = 0;
  for (unsigned run = 0; run < block.index(); ++run) {
    before += static_cast<std::uint64_t>(kernel.of_runs[run].total);
  }
  with_unit(kernel.sum_bytes, [&](auto width) {
    const auto write = [sums = kernel.sums](std::uint64_t sum, std::size_t row, std::uint64_t own) {
      Block::store(sums[row],
                   static_cast<decltype(width)>(Kind == scan_kind::with_own ? sum + own : sum));
      return sum + own;
    };
    const std::uint64_t total = kernel.runs.fold_run(block, before, write);
    if (Kind == scan_kind::before_own && block.index() + 1 == block.count()) {
      write(total, kernel.runs.size, 0);
    }
  });
}

/// Returns the runs' surveys.
template <class Sum>
loan launch_run_totals(const call_frame& frame, const scan_runs<Sum>& runs,
                       std::uint64_t limit = UINT64_MAX, survey_of<Sum>* result = nullptr) {
  static_assert(tuning::scan_blocks * sizeof(survey_of<Sum>) <= largest_kept_bytes);
  loan totals = frame.borrow({runs.run_count(), sizeof(survey_of<Sum>)});
  launch(
      frame.caller(),
      run_total_kernel<Sum>{runs, totals.data<survey_of<Sum>>(), totals.counters(), limit, result},
      runs.run_count());
  return totals;
}

template <scan_kind Kind, class Sum>
void launch_sums(const call& caller, const scan_runs<Sum>& runs, const loan& totals,
                 const range& sums) {
  launch(
      caller,
      running_sum_kernel<Sum, Kind>{runs, totals.data<survey_of<Sum>>(), sums.elements<std::byte>(),
                                    static_cast<int>(sums.element_bytes)},
      runs.run_count());
}

using count_runs = scan_runs<std::uint64_t>;

}  // namespace

void launch_running_sums(const call_frame& frame, const range& sums, scalar_type type,
                         const range& numbers, scalar_type number_type) {
  const auto add_as = [&](auto sum) {
    const scan_runs<decltype(sum)> runs(numbers, number_type);
    launch_sums<scan_kind::with_own>(frame.caller(), runs, launch_run_totals(frame, runs), sums);
  };
  type.kind == scalar_kind::floating ? with_type_of_size<float, double>(type.bytes, add_as)
                                     : add_as(std::uint64_t{});
}

count_scan::count_scan(const call_frame& frame, const range& counts, scalar_type type)
    : caller_(frame.caller()),
      counts_(counts),
      type_(type),
      totals_(launch_run_totals(frame, count_runs(counts, type))) {}

count_scan::count_scan(const call_frame& frame, const range& counts, scalar_type type,
                       std::uint64_t limit, count_survey& found)
    : caller_(frame.caller()), counts_(counts), type_(type) {
  host_result result(caller_, sizeof found);
  totals_ = launch_run_totals(frame, count_runs(counts, type), limit,
                              reinterpret_cast<count_survey*>(result.data()));
  result.read(&found, 0);
}

void count_scan::launch_offsets(const range& offsets) const {
  launch_sums<scan_kind::before_own>(caller_, count_runs(counts_, type_), totals_, offsets);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
