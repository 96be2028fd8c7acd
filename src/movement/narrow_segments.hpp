// Segments of elements so narrow that finding each one's mirror would be slower than the memory.
//
// The result is built in shared memory a word at a time, each as if it lay wholly in the segment of
// its first byte. A second pass mends each segment's head, up to its first word boundary. Places
// here are in bytes, from the word boundary before the run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <lanewise/detail/tile/stage.hpp>

#include "movement/segment_bounds.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Unit>
struct narrow_offset_bounds : offset_list {
  static constexpr int unit_bytes = sizeof(Unit);

  struct mirror_table {
    staging_area<max_run_size> image;
    std::uint16_t
        sums[max_run_size / word_bytes + 2];  // Of the begin and end of each word's segment.
  };

  LANEWISE_DEVICE void find_mirrors(const move_block& block, mirror_table& table,
                                    const segment_run& run) const {
    for_each_segment(block, run, [&](int begin, int end) {
      for (int i = words_before(begin); i < words_before(end); ++i) {
        table.sums[i] = static_cast<std::uint16_t>(begin + end);
      }
    });
  }

  template <class Split>
  LANEWISE_DEVICE void write_run(const move_block& block, mirror_table& table,
                                 const segment_run& run, Split /*units*/) const {
    const staged_range image{table.image.bytes, run.range.source, run.range.bytes};
    const int start = bytes_past(image.source, word_bytes);
    std::byte* const to = image.begin() - start;
    const std::byte* const from = run.range.begin() - start;

    block.for_each(words_before(start + image.bytes) - words_before(start), [&](int turn) {
      const int i = words_before(start) + turn;
      const int mirror = table.sums[i] - (i + 1) * word_bytes;
      const word forwards = move_block::load_shifted(from + mirror, mirror & (word_bytes - 1));
      move_block::store(to + i * word_bytes, reverse_word<unit_bytes>(forwards));
    });
    block.barrier();
    for_each_segment(block, run, [&](int begin, int end) {
      const int head_bytes = lesser(end - begin, -begin & (word_bytes - 1));
      LANEWISE_UNROLL
      for (int done = 0; done < word_bytes - unit_bytes; done += unit_bytes) {
        if (done < head_bytes) {
          move_block::store(to + begin + done,
                            move_block::load<Unit>(from + end - unit_bytes - done));
        }
      }
    });
    block.barrier();
    unstage(block, image);
  }

 private:
  static LANEWISE_DEVICE int words_before(int place) {
    return quotient<word_bytes>(place + word_bytes - 1);
  }

  /// Calls `use(begin, end)` for each segment that is not empty. A lane takes neighbouring offsets,
  /// and searches its way past those that repeat.
  template <class Use>
  LANEWISE_DEVICE void for_each_segment(const move_block& block, const segment_run& run,
                                        Use use) const {
    const std::size_t least = run.least_rank > 0 ? run.least_rank : 1;
    const std::size_t stop = lesser(run.most_rank + 1, size());
    const auto each = cuda::ceil_div(stop - least, tuning::move_lanes);
    const auto place_of = [&](std::size_t offset) {
      return bytes_past(run.range.source, word_bytes) +
             static_cast<int>(offset - run.first) * unit_bytes;
    };
    block.each_lane(run.size > 0 ? tuning::move_lanes : 0, [&](int lane) {
      const std::size_t own_stop = lesser(least + (lane + 1) * each, stop);
      for (std::size_t next = least + lane * each; next < own_stop;) {
        const std::size_t begin = offsets[next - 1];
        const std::size_t end = offsets[next++];
        if (begin == end) {
          next = rank_among(*this, end, next, own_stop);
        } else if (begin >= run.first && end <= run.first + run.size) {
          use(place_of(begin), place_of(end));
        }
      }
    });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
