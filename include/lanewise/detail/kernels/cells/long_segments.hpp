// A warp folds one chunk of a segment. Whichever warp ends last folds the totals of up to 32
// chunks, and so on upwards, so none waits for another.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/kernels/cells/segment_reader.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Hands in total number `index` of `count`. True in the warp that is left with the segment's.
/// A group's total takes its first member's slot, and each level has its own counter past that.
template <class Reader, class Total>
LANEWISE_DEVICE_INLINE bool join_chunks(const Reader& reader, warp team,
                                        per_lane<Total, warp_lanes>& totals, std::size_t first_slot,
                                        std::size_t index, std::size_t count) {
  Total* const partials = reinterpret_cast<Total*>(reader.job.partials) + first_slot;
  unsigned* const arrivals = reader.job.arrivals + first_slot;
  std::size_t stride = 1;
  LANEWISE_NO_UNROLL
  for (int level = 0; count > 1; ++level) {
    const std::size_t leader = index - index % warp_lanes;
    const auto members = static_cast<int>(lesser<std::size_t>(count - leader, warp_lanes));
    if (members > 1) {
      team.once([&] { partials[index * stride] = totals[0]; });
      if (!team.arrives_last(arrivals + leader * stride + level, static_cast<unsigned>(members))) {
        return false;
      }
      team.for_each(members, [&](int lane) { totals[lane] = partials[(leader + lane) * stride]; });
      team.combine(totals, members, reader.how);
    }
    index /= warp_lanes;
    count = cuda::ceil_div(count, warp_lanes);
    stride *= warp_lanes;
  }
  return true;
}

/// Folds the chunk of `segment` that begins in that stretch, if one does.
/// `fold_shares(totals, first, size)` gives each lane the total of its share of those elements.
template <class Reader, class FoldShares>
LANEWISE_DEVICE_INLINE void fold_chunk(const Reader& reader, warp team, std::size_t segment,
                                       std::size_t stretch, FoldShares fold_shares) {
  constexpr int chunk_size = Reader::chunk_size;
  const segment_job& job = reader.job;
  const std::size_t start = job.starts[segment];
  const std::size_t whole = job.starts[segment + 1] - start;
  const std::size_t chunk = stretch - job.place_of(segment) / chunk_size;
  if (chunk * chunk_size >= whole) {
    return;
  }
  const std::byte* const first = job.elements[start + chunk * chunk_size];
  const auto size = static_cast<int>(lesser<std::size_t>(whole - chunk * chunk_size, chunk_size));

  per_lane<typename Reader::total, warp_lanes> totals;
  fold_shares(totals, first, size);
  team.combine(totals, lesser(size, int{warp_lanes}), reader.how);
  if (whole <= chunk_size || join_chunks(reader, team, totals, start / chunk_size * 2, chunk,
                                         cuda::ceil_div(whole, chunk_size))) {
    team.once([&] { reader.finish(job.results[segment], totals[0]); });
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
