// Reduces segments of any mix of lengths in one launch. A segment's length alone says who folds it,
// and in what order:
//
//   up to 8 elements    one lane, from left to right
//   up to 128           a team of the fewest lanes, a power of two, that have at most 8 each
//   up to a chunk       a warp
//   more                a warp for each chunk (long_segments.hpp)
//
// The lanes of a team or a warp take the elements in turn, so they read neighbouring ones, and
// neighbouring teams take neighbouring segments. Their totals are then folded in pairs.
//
// A warp gets one stretch of the job, and all that begins there. Only the segments at its two ends
// can reach far, so the others are counted in 32 bits from the first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/kernels/cells/cpu_segments.hpp>
#include <lanewise/detail/kernels/cells/long_segments.hpp>
#include <lanewise/detail/kernels/cells/segment_reader.hpp>
#include <lanewise/detail/kernels/reductions/reduce.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Reader>
struct segment_kernel {
  using total = typename Reader::total;
  using lane_totals = per_lane<total, warp_lanes>;

  static constexpr int lanes = tuning::segment_lanes;
  static constexpr bool is_light = Reader::is_plain_sum;
  static constexpr int registers = tuning::segment_registers;
  static constexpr int warps = lanes / warp_lanes;
  static constexpr int items = Reader::items;
  static constexpr int depth = Reader::depth;
  static constexpr int enough = tuning::gathered_segments(Reader::element_bytes);
  static constexpr int longest_for_teams = items * warp_lanes / 2;

  /// A segment within a stretch.
  struct alignas(word_bytes) piece {
    int first;
    int size;
    int number;
    int unused;  // Padding would be copied a byte at a time.
  };
  using lane_pieces = per_lane<piece, warp_lanes>;
  struct shared_storage {
    piece gathered[warps][enough + depth * warp_lanes];
  };

  Reader reader;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> own, shared_storage& shared) const {
    const std::size_t first = std::size_t{own.index()} * warps;
    own.for_each_warp(
        static_cast<int>(lesser<std::size_t>(reader.job.stretch_count - first, warps)),
        [&](int i, warp team) { fold_stretch(team, first + i, shared.gathered[i]); });
  }

 private:
  /// Neighbouring segments that lie within two chunks.
  struct near_segments {
    const std::byte* elements;
    std::byte* results;
    const std::uint32_t* starts;  // The low halves will do. Null for rows.
    int step;                     // From one of those to the next, or the rows' width.
    std::uint32_t origin;
    int count;

    [[nodiscard]] LANEWISE_DEVICE_INLINE int start(int number) const {
      return starts != nullptr ? static_cast<int>(starts[number * step] - origin) : number * step;
    }
  };

  LANEWISE_DEVICE_INLINE void fold_stretch(warp team, std::size_t stretch, piece* gathered) const {
    const segment_job& job = reader.job;
    const std::size_t first = job.first_segments[stretch];
    const std::size_t end = job.first_segments[stretch + 1];
    const bool ends_far = first < end && job.starts[end] - job.starts[end - 1] > longest_for_teams;
    const int near_count = static_cast<int>(end - first) - (ends_far ? 1 : 0);

    // The segment from before, the near ones and the last. A loop keeps one copy of the code.
    LANEWISE_NO_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (side == 0 ? first > 0 : ends_far) {
        fold_chunk(reader, team, (side == 0 ? first : end) - 1, stretch,
                   [&](lane_totals& totals, const std::byte* chunk, int size) {
                     team.for_each(lesser(size, int{warp_lanes}), [&](int lane) {
                       totals[lane] = reader.template fold_share<warp_lanes>(reader.at(chunk, lane),
                                                                             size - lane);
                     });
                   });
      }
      if (side == 0 && near_count > 0) {
        fold_near(team, near_from(first, near_count), gathered);
      }
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE near_segments near_from(std::size_t first, int count) const {
    const segment_job& job = reader.job;
    const std::size_t origin = job.starts[first];
    const auto* const starts = static_cast<const std::uint32_t*>(job.starts.offsets.data);
    const int step = job.starts.offsets.is_wide ? 2 : 1;
    return {job.elements[origin],
            job.results[first],
            starts != nullptr ? starts + first * step : nullptr,
            starts != nullptr ? step : static_cast<int>(job.starts.width),
            static_cast<std::uint32_t>(origin),
            count};
  }

  /// Takes `depth` segments for each lane at a time, and gathers those that are too long for one.
  LANEWISE_DEVICE_INLINE void fold_near(warp team, const near_segments& near,
                                        piece* gathered) const {
    if (near.starts != nullptr) {
      team.for_each(quotient<warp_lanes>(near.count * near.step), [&](int line) {
        block<lanes>::prefetch(near.starts + (line + 1) * warp_lanes);
      });
    }
    int count = 0;
    LANEWISE_NO_UNROLL
    for (int done = 0; done < near.count; done += depth * warp_lanes) {
      lane_pieces pieces[depth];
      team.each_lane([&](int lane) {
        LANEWISE_UNROLL
        for (int i = 0; i < depth; ++i) {
          pieces[i][lane] = look_up(near, done + i * warp_lanes + lane);
        }
        fold_if_short(near, pieces, lane);
      });
      LANEWISE_UNROLL
      for (lane_pieces& some : pieces) {
        count += append(team, gathered + count, some, longer_than(team, some, items));
      }
      if (count >= enough || done + depth * warp_lanes >= near.count) {
        fold_gathered(team, near, gathered, count);
        count = 0;
      }
    }
  }

  /// Its size is negative if there is no segment of that number.
  static LANEWISE_DEVICE_INLINE piece look_up(const near_segments& near, int number) {
    const int known = lesser(number, near.count - 1);
    const int first = near.start(known);
    const int size = near.start(known + 1) - first;
    return {first, number == known ? size : -1, number, 0};
  }

  LANEWISE_DEVICE_INLINE void fold_if_short(const near_segments& near, lane_pieces (&pieces)[depth],
                                            int lane) const {
    if constexpr (Reader::is_plain_sum) {  // With no branch between them, the loads go together.
      total sums[depth];
      LANEWISE_UNROLL
      for (int i = 0; i < depth; ++i) {
        const piece& own = pieces[i][lane];
        sums[i] = reader.template fold_items<1>(reader.at(near.elements, own.first),
                                                own.size <= items ? own.size : 0);
      }
      LANEWISE_UNROLL
      for (int i = 0; i < depth; ++i) {
        if (const piece& own = pieces[i][lane]; own.size >= 0 && own.size <= items) {
          reader.finish(reader.result_at(near.results, own.number), sums[i]);
        }
      }
    } else if (const piece& own = pieces[0][lane]; own.size == 0) {
      reader.store(reader.result_at(near.results, own.number), reader.how.init);
    } else if (own.size > 0 && own.size <= items) {
      reader.finish(reader.result_at(near.results, own.number),
                    reader.template fold_items<1>(reader.at(near.elements, own.first), own.size));
    }
  }

  static LANEWISE_DEVICE_INLINE std::uint32_t longer_than(warp team, lane_pieces& pieces,
                                                          int size) {
    return team.vote([&](int lane) { return pieces[lane].size > size; });
  }

  /// Writes the pieces of the lanes in `members` side by side, and returns their number.
  static LANEWISE_DEVICE_INLINE int append(warp team, piece* end, lane_pieces& pieces,
                                           std::uint32_t members) {
    team.each_lane([&](int lane) {
      if ((members >> lane & 1) != 0) {
        end[cuda::std::popcount(members & ((1U << lane) - 1))] = pieces[lane];
      }
    });
    return cuda::std::popcount(members);
  }

  LANEWISE_DEVICE_INLINE void fold_gathered(warp team, const near_segments& near, piece* gathered,
                                            int count) const {
    team.barrier();
    LANEWISE_NO_UNROLL
    for (int done = 0; done < count; done += warp_lanes) {
      lane_pieces pieces;
      team.each_lane(
          [&](int lane) { pieces[lane] = done + lane < count ? gathered[done + lane] : piece{}; });
      team.barrier();  // Their place is now the queue.
      fold_longer<2>(team, near, pieces, longer_than(team, pieces, items), gathered + done);
    }
  }

  /// `left` names the lanes whose pieces are too long for a team of half this `Width`. Those that
  /// fit are queued, and dealt out to the teams.
  template <int Width>
  LANEWISE_DEVICE_INLINE void fold_longer(warp team, const near_segments& near, lane_pieces& pieces,
                                          std::uint32_t left, piece* queue) const {
    if (left == 0) {
      return;
    }
    const std::uint32_t longer = Width == warp_lanes ? 0 : longer_than(team, pieces, items * Width);
    if (left != longer) {
      const int count = append(team, queue, pieces, left & ~longer);
      team.barrier();
      fold_queue<Width>(team, near, queue, count);
      team.barrier();
    }
    if constexpr (Width < warp_lanes) {
      fold_longer<2 * Width>(team, near, pieces, longer, queue);
    }
  }

  template <int Width>
  LANEWISE_DEVICE_INLINE void fold_queue(warp team, const near_segments& near, const piece* queue,
                                         int count) const {
    LANEWISE_NO_UNROLL
    for (int done = 0; done < count; done += warp_lanes / Width) {
      lane_pieces pieces;
      lane_totals totals;
      team.each_lane([&](int lane) {  // Spare teams repeat the last piece.
        const piece& own = pieces[lane] = queue[lesser(done + quotient<Width>(lane), count - 1)];
        const int skipped = lane & (Width - 1);
        totals[lane] = reader.template fold_share<Width>(
            reader.at(near.elements, own.first + skipped), own.size - skipped);
      });
      team.combine_teams<Width>(totals, reader.how);
      team.each_lane([&](int lane) {
        if ((lane & (Width - 1)) == 0 && done + quotient<Width>(lane) < count) {
          reader.finish(reader.result_at(near.results, pieces[lane].number), totals[lane]);
        }
      });
    }
  }
};

template <class Reader, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const segment_kernel<Reader>& kernel, const Block& block) {
  const std::size_t end =
      lesser((std::size_t{block.index()} + 1) * kernel.warps, kernel.reader.job.stretch_count);
  const auto fold_stretches = [&](std::size_t stretch, std::size_t stop) {
    for (; stretch < stop; ++stretch) {
      fold_stretch_on_cpu<Block>(kernel.reader, stretch);
    }
  };
  const std::size_t first = std::size_t{block.index()} * kernel.warps;
  if constexpr (Reader::is_plain_sum) {
    fold_stretches(first, end);
  } else {  // A user's operator may be slow.
    Block::share_if_slow(first, end, block.count(), fold_stretches, fold_stretches);
  }
}

template <class Element, bool IsPlainSum = false, class Fold, class Store = plain_store>
void launch_segment_fold(const call& caller, const segment_job& job, const Fold& how,
                         Store store = {}) {
  using kernel = segment_kernel<segment_reader<Element, Fold, Store, IsPlainSum>>;
  launch(caller, kernel{{job, how, store}}, cuda::ceil_div(job.stretch_count, kernel::warps));
}

template <class Element, class Total, class Op>
void launch_segments(const call& caller, const segment_job& job, const Total& init, const Op& op) {
  launch_segment_fold<Element>(caller, job, operator_fold<Total, Op>{init, op, {}});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
