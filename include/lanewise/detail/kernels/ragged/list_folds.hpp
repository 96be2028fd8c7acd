// Folds what a user's function gives for the entries of each list. A list's length alone says how
// many lanes share it. They take its entries in turn, so they read neighbouring ones, and their
// totals are then folded in pairs.
//
// A warp takes a few neighbouring lists, and lays their teams side by side from the widest down. So
// each team starts at a multiple of its width, and all lanes have about as much to do for any mix
// of lengths. A long list is left to a second kernel, which has a warp for each of its chunks.
//
// The kernel of segments is for elements that cost nothing to compute. It would hold 56 copies of
// the function, and call it for spare lanes too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/kernels/cells/long_segments.hpp>
#include <lanewise/detail/kernels/ragged/for_each_entry.hpp>
#include <lanewise/detail/kernels/ragged/tuning.hpp>
#include <lanewise/detail/kernels/reductions/reduce.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A power of two, for a list that is neither empty nor long. Each lane gets an entry at least.
LANEWISE_DEVICE_INLINE int lanes_for_list(int size) {
  const auto more = static_cast<unsigned>(quotient<tuning::list_lane_entries>(size - 1));
  return size <= tuning::lone_lane_entries
             ? 1
             : lesser(1 << cuda::std::bit_width(more | 1U), int{warp_lanes});
}

/// `Fold` is an `operator_fold` of an `entry_call`.
template <class Fold>
struct list_reader {
  using total = typename Fold::total;

  list_job job;
  Fold how;

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t size_of(std::size_t number) const {
    return job.offsets[number + 1] - job.offsets[number];
  }

  /// A lane's part of the `size` entries from `first`, which is every `width`-th, and at least one.
  [[nodiscard]] LANEWISE_DEVICE_INLINE total fold_share(std::size_t number, std::size_t first,
                                                        int size, int lane, int width) const {
    total sum = how.map(0, number, first + lane);
    for (int i = lane + width; i < size; i += width) {
      sum = how(sum, how.map(0, number, first + i));
    }
    return sum;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE total& result(std::size_t number) const {
    return reinterpret_cast<total*>(job.results)[number];
  }
};

template <class Fold>
struct list_kernel : list_reader<Fold> {
  using list_reader<Fold>::job;
  using list_reader<Fold>::how;

  static constexpr int lanes = tuning::list_lanes;
  static constexpr int warps = lanes / warp_lanes;
  static constexpr bool is_light = false;
  using has_block_per_run = std::true_type;

  /// A warp's teams, which it runs in rounds of 32 lanes.
  struct lineup {
    std::uint32_t first_lanes[warp_lanes];  ///< For each round, a bit where a team starts.
    std::uint8_t lists[warp_lanes];         ///< Of each team, from the warp's first.
  };
  struct shared_storage {
    lineup of_warps[warps];
  };

  int warp_lists;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> own, shared_storage& shared) const {
    own.for_each_warp(warps, [&](int index, warp team) {
      const std::size_t first = (std::size_t{own.index()} * warps + index) * warp_lists;
      if (first >= job.list_count) {
        return;
      }
      lineup& teams = shared.of_warps[index];
      const int lane_count = line_up(team, first, teams);
      const std::uint8_t* next = teams.lists;
      LANEWISE_NO_UNROLL
      for (int round = 0; round * warp_lanes < lane_count; ++round) {
        fold_round(team, first, next, teams.first_lanes[round], lane_count - round * warp_lanes);
        next += cuda::std::popcount(teams.first_lanes[round]);
      }
    });
  }

  /// The lanes that a list gets here. An empty one gets its result instead.
  [[nodiscard]] LANEWISE_DEVICE_INLINE int take_list(std::size_t number) const {
    const std::size_t size = this->size_of(number);
    if (size == 0) {
      this->result(number) = how.init;
    }
    return size == 0 || size > list_chunk_entries ? 0 : lanes_for_list(static_cast<int>(size));
  }

 private:
  /// Returns the lanes of all the teams.
  LANEWISE_DEVICE_INLINE int line_up(warp team, std::size_t first, lineup& teams) const {
    struct claim {
      int width;
      int teams_before;
      int lanes_before;
    };
    per_lane<claim, warp_lanes> claims;
    team.each_lane([&](int lane) {
      const bool has_list = lane < warp_lists && first + lane < job.list_count;
      claims[lane] = {has_list ? take_list(first + lane) : 0, 0, 0};
      teams.first_lanes[lane] = 0;
    });
    int lane_count = 0;
    LANEWISE_UNROLL
    for (int width = warp_lanes; width > 0; width /= 2) {
      const std::uint32_t members =
          team.vote([&](int lane) { return claims[lane].width == width; });
      if (members != 0) {
        team.each_lane([&](int lane) {
          claim& own = claims[lane];
          const std::uint32_t earlier = own.width < width ? ~0U : (1U << lane) - 1;
          const int count = own.width > width ? 0 : cuda::std::popcount(members & earlier);
          own = {own.width, own.teams_before + count, own.lanes_before + count * width};
        });
        lane_count += cuda::std::popcount(members) * width;
      }
    }
    warp::barrier();
    team.each_lane([&](int lane) {
      if (const claim& own = claims[lane]; own.width > 0) {
        teams.lists[own.teams_before] = static_cast<std::uint8_t>(lane);
        atomic_or(&teams.first_lanes[quotient<warp_lanes>(own.lanes_before)],
                  1U << (own.lanes_before & (warp_lanes - 1)));
      }
    });
    warp::barrier();
    return lane_count;
  }

  LANEWISE_DEVICE_INLINE void fold_round(warp team, std::size_t first, const std::uint8_t* lists,
                                         std::uint32_t first_lanes, int lane_count) const {
    const auto list_of = [&](int lane) {
      return first + lists[cuda::std::popcount(first_lanes << (warp_lanes - 1 - lane)) - 1];
    };
    per_lane<typename Fold::total, warp_lanes> totals;
    per_lane<int, warp_lanes> widths;
    team.each_lane([&](int lane) {
      const std::size_t number = list_of(lane);
      const auto size = static_cast<int>(this->size_of(number));
      const int width = widths[lane] = lane < lane_count ? lanes_for_list(size) : 0;
      totals[lane] = width == 0 ? how.init
                                : this->fold_share(number, job.offsets[number], size,
                                                   lane & (width - 1), width);
    });
    team.combine_teams(totals, widths, how);
    team.each_lane([&](int lane) {
      if ((first_lanes >> lane & 1) != 0) {
        this->result(list_of(lane)) = how(how.init, totals[lane]);
      }
    });
  }
};

/// A CPU takes one list at a time, in the same order of operations.
template <class Fold, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const list_kernel<Fold>& kernel, const Block& block) {
  for_each_own_row(kernel, block, kernel.job.list_count, [](const auto& own, std::size_t number) {
    if (const int width = own.take_list(number); width > 0) {
      per_lane<typename Fold::total, warp_lanes> totals;
      for (int lane = 0; lane < width; ++lane) {
        totals[lane] = own.fold_share(number, own.job.offsets[number],
                                      static_cast<int>(own.size_of(number)), lane, width);
      }
      warp{}.combine(totals, width, own.how);
      own.result(number) = own.how(own.how.init, totals[0]);
    }
  });
}

/// A long list has a stretch that starts within it for each of its chunks, of which the last takes
/// the rest.
template <class Fold>
struct list_chunk_kernel : list_reader<Fold> {
  using list_reader<Fold>::job;

  static constexpr int lanes = tuning::list_lanes;
  static constexpr int warps = lanes / warp_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> own, shared_storage& /*unused*/) const {
    own.for_each_warp(warps, [&](int index, warp team) {
      if (const std::size_t stretch = std::size_t{own.index()} * warps + index;
          stretch < job.chunks.stretch_count &&
          stretch * list_chunk_entries < job.chunks.entry_count()) {
        fold_chunk(team, stretch, job.chunks.first_lists[stretch]);
      }
    });
  }

 private:
  LANEWISE_DEVICE_INLINE void fold_chunk(warp team, std::size_t stretch, std::size_t number) const {
    constexpr std::size_t chunk_size = list_chunk_entries;
    const std::size_t start = job.offsets[number];
    const std::size_t whole = this->size_of(number);
    const std::size_t first_stretch = cuda::ceil_div(start, chunk_size);
    const std::size_t chunk = stretch - first_stretch;
    const std::size_t count = whole / chunk_size;
    if (whole <= chunk_size || chunk >= count) {
      return;
    }
    const auto size = static_cast<int>(chunk + 1 < count ? chunk_size : whole - chunk * chunk_size);
    per_lane<typename Fold::total, warp_lanes> totals;
    team.each_lane([&](int lane) {
      totals[lane] = this->fold_share(number, start + chunk * chunk_size, size, lane, warp_lanes);
    });
    team.combine(totals, warp_lanes, this->how);
    if (join_chunks(*this, team, totals, first_stretch, chunk, count)) {
      team.once([&] { this->result(number) = this->how(this->how.init, totals[0]); });
    }
  }
};

template <class... Ts, class Total, class Op, class Function>
void launch_list_folds(const call& caller, const list_job& job,
                       const cuda::std::tuple<Ts*...>& columns, const Total& init, const Op& op,
                       const Function& function) {
  using fold = operator_fold<Total, Op, entry_call<Function, Ts...>>;
  constexpr std::size_t warps = list_kernel<fold>::warps;
  const list_reader<fold> reader{job, {init, op, {function, columns}}};
  if (job.chunks.stretch_count > 0) {
    launch(caller, list_chunk_kernel<fold>{reader},
           cuda::ceil_div(job.chunks.stretch_count, warps));
  }
  const auto warp_lists = static_cast<int>(cuda::std::bit_floor(
      std::clamp<std::size_t>(tuning::list_warp_entries / (job.mean_length + 1), 1, warp_lanes)));
  launch(caller, list_kernel<fold>{reader, warp_lists},
         cuda::ceil_div(job.list_count, warps * warp_lists));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
