// Segments of elements so narrow that finding each one's mirror would be slower than the memory.
//
// The result is built in shared memory a chunk at a time, each as if it lay wholly in the segment
// of its first element. A second pass mends each segment's head, up to its first chunk.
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

/// Twelve bytes hold whole elements of 1, 2 or 3. And since that is an odd number of quarters,
/// neighbouring lanes write to different banks.
using narrow_chunk = quarter_run<3>;
inline constexpr int chunk_bytes = sizeof(narrow_chunk);

template <int ElementBytes>
LANEWISE_DEVICE_INLINE narrow_chunk reverse_chunk(const narrow_chunk& forwards) {
  const std::uint32_t a = forwards.quarters[0];
  const std::uint32_t b = forwards.quarters[1];
  const std::uint32_t c = forwards.quarters[2];
  if constexpr (ElementBytes == 3) {  // Bytes 9 10 11 6, then 7 8 3 4, then 5 0 1 2.
    return {{pick_bytes(b, c, 0x2765), pick_bytes(pick_bytes(b, c, 0x0043), a, 0x2710),
             pick_bytes(a, b, 0x2105)}};
  } else {
    using unit = piece<ElementBytes>;
    return {{reverse_units<unit>(c), reverse_units<unit>(b), reverse_units<unit>(a)}};
  }
}

/// For elements of `Units` `Unit`s. Places are in elements, from the start of the run.
template <class Unit, int Units>
struct narrow_offset_bounds : offset_list {
  static constexpr int element_bytes = sizeof(Unit) * Units;
  static constexpr int chunk_size = chunk_bytes / element_bytes;
  static constexpr int max_chunks = max_run_size / chunk_bytes + 1;

  /// A segment notes its chunks singly only up to the first chunk of a group, and from there a
  /// group at a time. So no lane spends long on a long one.
  static constexpr int group_chunks = 16;

  /// The segment of a group's first chunk.
  struct alignas(4) group {
    std::uint16_t sum;
    std::uint16_t end_chunk;
  };

  struct mirror_table {
    staging_area<max_run_size + chunk_bytes> image;
    std::uint16_t sums[max_chunks];  // Of the begin and end of each chunk's segment.
    group groups[max_chunks / group_chunks + 1];
  };

  LANEWISE_DEVICE_INLINE void find_mirrors(const move_block& block, mirror_table& table,
                                           const segment_run& run) const {
    const chunking chunks(run);
    for_each_segment(block, run, [&](int begin, int end) {
      const group own{static_cast<std::uint16_t>(begin + end),
                      static_cast<std::uint16_t>(chunks.before(end))};
      const int first_group = quotient<group_chunks>(chunks.before(begin) + group_chunks - 1);
      const int singles_end = lesser<int>(own.end_chunk, first_group * group_chunks);
      LANEWISE_NO_UNROLL
      for (int i = chunks.before(begin); i < singles_end; ++i) {
        table.sums[i] = own.sum;
      }
      LANEWISE_NO_UNROLL
      for (int i = first_group; i * group_chunks < own.end_chunk; ++i) {
        table.groups[i] = own;
      }
    });
  }

  template <class Split>
  LANEWISE_DEVICE_INLINE void write_run(const move_block& block, mirror_table& table,
                                        const segment_run& run, Split /*units*/) const {
    const staged_range image{table.image.bytes, run.range.source, run.range.bytes};
    const auto to = [&](int place) { return image.begin() + place * element_bytes; };
    const auto from = [&](int place) { return run.range.begin() + place * element_bytes; };
    const chunking chunks(run);

    block.for_each(chunks.before(run.size), [&](int i) {
      const group leader = table.groups[quotient<group_chunks>(i)];
      const int sum = i < leader.end_chunk ? leader.sum : table.sums[i];
      const narrow_chunk forwards = narrow_chunk::at(from(sum - chunks.place_of(i + 1)));
      move_block::store(to(chunks.place_of(i)), reverse_chunk<element_bytes>(forwards));
    });
    block.barrier();
    for_each_segment(block, run, [&](int begin, int end) {
      const int head_size = lesser(end, chunks.place_of(chunks.before(begin))) - begin;
      LANEWISE_UNROLL
      for (int i = 0; i < chunk_size - 1; ++i) {
        if (i < head_size) {
          move_block::store(to(begin + i), move_block::load<element>(from(end - 1 - i)));
        }
      }
    });
    block.barrier();
    unstage(block, image);
  }

 private:
  struct element {
    Unit units[Units];
  };

  /// Chunks start with the run's first element that lies on a quarter.
  class chunking {
   public:
    LANEWISE_DEVICE_INLINE explicit chunking(const segment_run& run)
        : first_(element_bytes == 3 ? bytes_past(run.range.source, 4)  // Each is a byte less past.
                                    : quotient<element_bytes>(distance_to(run.range.source, 4))) {}

    [[nodiscard]] LANEWISE_DEVICE_INLINE int place_of(int index) const {
      return first_ + index * chunk_size;
    }

    /// How many start before `place`.
    [[nodiscard]] LANEWISE_DEVICE_INLINE int before(int place) const {
      return quotient<chunk_size>(place - first_ + chunk_size - 1);
    }

   private:
    int first_;
  };

  /// Calls `use(begin, end)` for each segment that is not empty. A lane takes neighbouring offsets,
  /// and searches its way past those that repeat.
  template <class Use>
  LANEWISE_DEVICE_INLINE void for_each_segment(const move_block& block, const segment_run& run,
                                               Use use) const {
    const std::size_t least = run.least_passed > 0 ? run.least_passed : 1;
    const std::size_t stop = lesser(run.most_passed + 1, size());
    const auto each = cuda::ceil_div(stop - least, tuning::move_lanes);
    block.each_lane(run.size > 0 ? tuning::move_lanes : 0, [&](int lane) {
      const std::size_t own_stop = lesser(least + (lane + 1) * each, stop);
      for (std::size_t next = least + lane * each; next < own_stop;) {
        const std::size_t begin = offsets[next - 1];
        const std::size_t end = offsets[next++];
        if (begin == end) {
          next = passed_among(*this, end, next, own_stop);
        } else if (begin >= run.first && end <= run.first + run.size) {
          use(static_cast<int>(begin - run.first), static_cast<int>(end - run.first));
        }
      }
    });
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
