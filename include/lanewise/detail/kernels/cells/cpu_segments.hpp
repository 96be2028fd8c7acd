// Segments on a CPU, in the order of operations that segments.hpp lays down. It takes one segment
// at a time, and all lanes of its team side by side, which a compiler turns into vectors.
#pragma once

#include <cstddef>
#include <lanewise/detail/kernels/cells/long_segments.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Gives each of `Width` lanes the total of every `Width`-th element, `items` at a time.
template <int Width, class Reader, class Totals>
LANEWISE_DEVICE void fold_side_by_side(const Reader& reader, Totals& totals, const std::byte* first,
                                       int size) {
  const auto item = [&](int i) {
    return reader.how.map(
        0, *reinterpret_cast<const typename Reader::element_type*>(reader.at(first, i)));
  };
  const auto each_lane = [](int count, auto body) {  // A whole row has a constant length.
    count >= Width ? warp{}.for_each(Width, body) : warp{}.for_each(count, body);
  };
  const auto fold_items = [&](Totals& parts, int start) {
    each_lane(size - start, [&](int lane) { parts[lane] = item(start + lane); });
    for (int row = start + Width; row < lesser(size, start + Reader::items * Width); row += Width) {
      each_lane(size - row,
                [&](int lane) { parts[lane] = reader.how(parts[lane], item(row + lane)); });
    }
  };

  fold_items(totals, 0);
  if constexpr (Width == warp_lanes) {
    for (int done = Reader::items * Width; done < size; done += Reader::items * Width) {
      Totals parts;
      fold_items(parts, done);
      each_lane(size - done,
                [&](int lane) { totals[lane] = reader.how(totals[lane], parts[lane]); });
    }
  }
}

/// The total of up to a chunk, by the narrowest team from `Width` up that may take it.
template <int Width = 1, class Reader>
LANEWISE_DEVICE auto fold_by_team(const Reader& reader, const std::byte* first, int size) {
  if constexpr (Width < warp_lanes) {
    if (size > Reader::items * Width) {
      return fold_by_team<2 * Width>(reader, first, size);
    }
  }
  per_lane<typename Reader::total, warp_lanes> totals;
  fold_side_by_side<Width>(reader, totals, first, size);
  warp{}.combine(totals, Width, reader.how);
  return totals[0];
}

template <class Reader>
LANEWISE_DEVICE void fold_stretch_on_cpu(const Reader& reader, std::size_t stretch) {
  const segment_job& job = reader.job;
  const std::size_t first = job.first_segments[stretch];
  const std::size_t end = job.first_segments[stretch + 1];
  for (std::size_t segment = first - lesser<std::size_t>(first, 1); segment < end; ++segment) {
    const std::size_t start = job.starts[segment];
    const std::size_t size = job.starts[segment + 1] - start;
    if (segment < first || size > Reader::chunk_size) {
      fold_chunk(reader, warp{}, segment, stretch,
                 [&](auto& totals, const std::byte* chunk, int count) {
                   fold_side_by_side<warp_lanes>(reader, totals, chunk, count);
                 });
    } else if (size == 0) {
      reader.store(job.results[segment], reader.how.init);
    } else {
      reader.finish(job.results[segment],
                    fold_by_team(reader, job.elements[start], static_cast<int>(size)));
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
