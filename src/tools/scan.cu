// The scan takes two launches over the same runs of the counts. The first sums each run, which also
// checks them. The second goes through its run a tile at a time: neighbouring lanes read and write
// neighbouring entries, and between the two each lane totals a few in shared memory.
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/utility>
#include <lanewise/detail/tile/unit_split.hpp>
#include <lanewise/detail/types/element.hpp>
#include <type_traits>
#include <utility>

#include "backend/block_scan.hpp"
#include "core/host_result.hpp"
#include "tools/scan.hpp"
#include "tools/tuning.hpp"
#include "tools/with_integer.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct count_runs {
  static constexpr int lanes = tuning::scan_lanes;
  static constexpr int items = tuning::counts_per_lane;
  static constexpr int tile_size = lanes * items;

  strided<const std::byte> counts;
  scalar_type type;
  std::size_t size;
  std::size_t run_size;

  count_runs(const range& all, scalar_type count_type)
      : counts(all.elements()),
        type(count_type),
        size(all.size),
        run_size(cuda::ceil_div(size / tile_size + 1, tuning::scan_blocks) * tile_size) {}

  /// A lane's entries in the tile from `first`, of a list that has `length`.
  template <class Byte>
  class lane_entries {
   public:
    LANEWISE_DEVICE_INLINE lane_entries(strided<Byte> all, std::size_t length, std::size_t first,
                                        int lane)
        : left_(static_cast<int>(lesser<std::size_t>(length - first, tile_size)) - lane),
          own_{all[left_ > 0 ? first + lane : first], all.pitch * lanes} {}

    [[nodiscard]] LANEWISE_DEVICE_INLINE bool has(int i) const { return i * lanes < left_; }
    LANEWISE_DEVICE_INLINE Byte* operator[](int i) const { return own_[i]; }

   private:
    int left_;
    strided<Byte> own_;
  };

  /// Calls `use(place, count)` for a lane's places in the tile from `first`, with zeros past the
  /// end.
  template <class Use>
  LANEWISE_DEVICE_INLINE void for_each_count(std::size_t first, int lane, Use use) const {
    const lane_entries<const std::byte> own(counts, size, first, lane);
    std::uint64_t held[items];
    with_integer(type, [&](auto kind) {  // Outside the loop, so that the loads go together.
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        held[i] =
            convert<std::uint64_t>(own.has(i) ? block<lanes>::load<decltype(kind)>(own[i]) : 0);
      }
    });
    LANEWISE_UNROLL
    for (int i = 0; i < items; ++i) {
      use(i * lanes + lane, held[i]);
    }
  }

  /// The total, which follows the last count, has a place too.
  [[nodiscard]] std::size_t run_count() const { return size / run_size + 1; }

  /// For a CPU, whose run is a thread's share: takes `step(state, row, count)` through it.
  template <class Block, class State, class Step>
  LANEWISE_DEVICE_INLINE State fold_run(const Block& block, State state, Step step) const {
    with_integer(type, [&](auto kind) {
      const strided<const std::byte> own = counts;  // Copies, which no store changes.
      const Step own_step = step;
      State now = state;
      // Signed, so that the compiler steps the addresses instead of multiplying.
      const auto [first, end] = std::pair<std::ptrdiff_t, std::ptrdiff_t>(block.share_of(size));
      LANEWISE_UNROLL_ON_CPU
      for (std::ptrdiff_t row = first; row < end; ++row) {
        now = own_step(now, row,
                       convert<std::uint64_t>(Block::template load<decltype(kind)>(own[row])));
      }
      state = now;
    });
    return state;
  }

  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_tile(unsigned run, Visit visit) const {
    for (std::size_t first = run * run_size; first < lesser((run + 1) * run_size, size + 1);
         first += tile_size) {
      visit(first);
    }
  }
};

LANEWISE_DEVICE_INLINE count_survey join(const count_survey& a, const count_survey& b) {
  return {a.total + b.total, lesser(a.first_above, b.first_above)};
}

/// Folds the surveys of the first `count` runs into lane 0's.
template <int Lanes>
LANEWISE_DEVICE_INLINE void join_runs(const block<Lanes>& team,
                                      per_lane<count_survey, Lanes>& surveys,
                                      const count_survey* of_runs, int count, std::size_t size) {
  team.each_lane(Lanes, [&](int lane) {
    surveys[lane] = {0, size};
    for (int run = lane; run < count; run += Lanes) {
      surveys[lane] = join(surveys[lane], of_runs[run]);
    }
  });
  team.combine(surveys, Lanes, [](const auto& a, const auto& b) { return join(a, b); });
}

struct run_total_kernel {
  static constexpr int lanes = count_runs::lanes;
  static constexpr bool is_light = false;
  using has_block_per_thread = std::true_type;
  struct shared_storage {};

  count_runs runs;
  count_survey* of_runs;
  unsigned* arrivals;
  std::uint64_t limit;
  count_survey* result;  // May be null.

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    per_lane<count_survey, lanes> surveys;
    team.each_lane(lanes, [&](int lane) {
      surveys[lane] = {0, runs.size};
      runs.for_each_tile(team.index(), [&](std::size_t first) {
        runs.for_each_count(first, lane, [&](int place, std::uint64_t count) {
          add(surveys[lane], first + place, count);
        });
      });
    });
    team.combine(surveys, lanes, [](const auto& a, const auto& b) { return join(a, b); });
    hand_in(team, surveys);
  }

  LANEWISE_DEVICE_INLINE void add(count_survey& survey, std::size_t row,
                                  std::uint64_t count) const {
    survey.total += count;
    if (count > limit) {
      survey.first_above = lesser(survey.first_above, row);
    }
  }

  /// Lane 0 has the run's survey.
  LANEWISE_DEVICE_INLINE void hand_in(const block<lanes>& team,
                                      per_lane<count_survey, lanes>& surveys) const {
    team.once([&] { of_runs[team.index()] = surveys[0]; });
    if (result != nullptr && team.arrives_last(arrivals)) {
      join_runs(team, surveys, of_runs, team.count(), runs.size);
      team.once([&] { *result = surveys[0]; });
    }
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const run_total_kernel& kernel, const Block& block) {
  per_lane<count_survey, run_total_kernel::lanes> surveys;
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

struct offset_kernel {
  static constexpr int lanes = count_runs::lanes;
  static constexpr bool is_light = false;
  static constexpr int items = count_runs::items;
  using has_block_per_thread = std::true_type;
  struct shared_storage {
    std::uint64_t tile[count_runs::tile_size];
    std::uint64_t before_run;
  };

  count_runs runs;
  const count_survey* of_runs;
  strided<std::byte> offsets;
  int offset_bytes;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    per_lane<count_survey, lanes> earlier;
    join_runs(team, earlier, of_runs, team.index(), runs.size);
    team.once([&] { shared.before_run = static_cast<std::uint64_t>(earlier[0].total); });
    team.barrier();

    std::uint64_t before = shared.before_run;
    runs.for_each_tile(team.index(), [&](std::size_t first) {
      team.each_lane(lanes, [&](int lane) {
        runs.for_each_count(first, lane,
                            [&](int place, std::uint64_t count) { shared.tile[place] = count; });
      });
      team.barrier();
      before += scan_tile(team, shared.tile, before);
      team.barrier();
      team.each_lane(lanes, [&](int lane) { write_offsets(shared.tile, first, lane); });
    });
  }

 private:
  LANEWISE_DEVICE_INLINE void write_offsets(const std::uint64_t* totals, std::size_t first,
                                            int lane) const {
    const count_runs::lane_entries<std::byte> own(offsets, runs.size + 1, first, lane);
    with_unit(offset_bytes, [&](auto width) {
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        if (own.has(i)) {
          block<lanes>::store(own[i], static_cast<decltype(width)>(totals[i * lanes + lane]));
        }
      }
    });
  }

  /// Turns counts into running totals from `before`, and returns their sum.
  static LANEWISE_DEVICE_INLINE std::uint64_t scan_tile(const block<lanes>& team,
                                                        std::uint64_t* tile, std::uint64_t before) {
    per_lane<std::uint64_t, lanes> sums;
    team.each_lane(lanes, [&](int lane) {
      sums[lane] = 0;
      for (int i = 0; i < items; ++i) {
        sums[lane] += tile[lane * items + i];
      }
    });
    const std::uint64_t total = exclusive_scan(team, sums);
    team.each_lane(lanes, [&](int lane) {
      std::uint64_t running = before + sums[lane];
      for (int i = 0; i < items; ++i) {
        running += cuda::std::exchange(tile[lane * items + i], running);
      }
    });
    return total;
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const offset_kernel& kernel, const Block& block) {
  std::uint64_t before = 0;
  for (unsigned run = 0; run < block.index(); ++run) {
    before += static_cast<std::uint64_t>(kernel.of_runs[run].total);
  }
  with_unit(kernel.offset_bytes, [&](auto width) {
    const auto write = [offsets = kernel.offsets](std::uint64_t sum, std::size_t row,
                                                  std::uint64_t count) {
      Block::store(offsets[row], static_cast<decltype(width)>(sum));
      return sum + count;
    };
    const std::uint64_t total = kernel.runs.fold_run(block, before, write);
    if (block.index() + 1 == block.count()) {
      write(total, kernel.runs.size, 0);
    }
  });
}

}  // namespace

count_scan::count_scan(const call_frame& frame, const range& counts, scalar_type type)
    : caller_(frame.caller()), counts_(counts), type_(type) {
  launch_totals(frame, UINT64_MAX, nullptr);
}

count_scan::count_scan(const call_frame& frame, const range& counts, scalar_type type,
                       std::uint64_t limit, count_survey& found)
    : caller_(frame.caller()), counts_(counts), type_(type) {
  host_result result(caller_, sizeof found);
  launch_totals(frame, limit, reinterpret_cast<count_survey*>(result.data()));
  result.read(&found, 0);
}

void count_scan::launch_totals(const call_frame& frame, std::uint64_t limit, count_survey* result) {
  static_assert(tuning::scan_blocks * sizeof(count_survey) <= largest_kept_bytes);
  const count_runs runs(counts_, type_);
  totals_ = frame.borrow({runs.run_count(), sizeof(count_survey)});
  launch(caller_,
         run_total_kernel{runs, totals_.data<count_survey>(), totals_.counters(), limit, result},
         runs.run_count());
}

void count_scan::launch_offsets(const range& offsets) const {
  const count_runs runs(counts_, type_);
  launch(caller_,
         offset_kernel{runs, totals_.data<count_survey>(), offsets.elements<std::byte>(),
                       static_cast<int>(offsets.element_bytes)},
         runs.run_count());
}

}  // namespace detail
LANEWISE_END_NAMESPACE
