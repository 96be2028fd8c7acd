// Segments on a CPU, in the order of operations that segments.hpp lays down. It takes one segment
// at a time, and all lanes of its team side by side, which a compiler turns into vectors.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/cpu_prefetch.hpp>
#include <lanewise/detail/kernels/cells/long_segments.hpp>
#include <lanewise/detail/tile/tuning.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Gives each of `Width` lanes the total of every `Width`-th element, `items` at a time.
template <int Width, class Reader, class Totals>
LANEWISE_DEVICE_INLINE void fold_side_by_side(const Reader& reader, Totals& totals,
                                              const std::byte* first, int size) {
  const auto item = [&](int i) {
    return reader.how.map(
        0,
        read_element(*reinterpret_cast<const typename Reader::element_type*>(reader.at(first, i))));
  };
  const auto each_lane = [](int count, auto body) {  // Constant places keep totals in registers.
    if (count >= Width) {
      warp{}.for_each(Width, body);
    } else if constexpr (!Reader::is_plain_sum || Width == warp_lanes) {
      warp{}.for_each(count, body);
    } else {
      LANEWISE_UNROLL_ON_CPU
      for (int lane = 0; lane < Width - 1; ++lane) {
        if (lane < count) {
          body(lane);
        }
      }
    }
  };
  const auto fold_items = [&](Totals& parts, int start) {
    each_lane(Width < warp_lanes ? Width : size - start,  // A narrower team has work for each lane.
              [&](int lane) { parts[lane] = item(start + lane); });
    const int end = lesser(size, start + Reader::items * Width);
    int row = start + Width;
    const auto add = [&](int lane) { parts[lane] = reader.how(parts[lane], item(row + lane)); };
    for (; row + Width <= end; row += Width) {
      each_lane(Width, add);
    }
    each_lane(end - row, add);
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

/// The same for a sum of up to `items` each, with no branch on the size, which a CPU would guess
/// wrong. It reads as many elements as the team can take, and masks those past the end.
template <int Width, class Reader, class Totals>
LANEWISE_DEVICE_INLINE void add_side_by_side(const Reader& reader, Totals& totals,
                                             const std::byte* first, int size) {
  using element = typename Reader::element_type;
  using bits = piece<sizeof(element)>;
  const element filler = Reader::filler();
  element held[Reader::items * Width];
  LANEWISE_NO_UNROLL_ON_CPU
  for (int i = 0; i < Reader::items * Width; ++i) {
    const bits mask = i < size ? ~bits{0} : 0;
    const bits own =
        (from_bytes<bits>(reader.at(first, i)) & mask) | (from_bytes<bits>(&filler) & ~mask);
    held[i] = from_bytes<element>(&own);
  }
  LANEWISE_NO_UNROLL_ON_CPU
  for (int lane = 0; lane < Width; ++lane) {
    totals[lane] = reader.how.map(0, held[lane]);
    for (int row = 1; row < Reader::items; ++row) {
      totals[lane] = reader.how(totals[lane], reader.how.map(0, held[row * Width + lane]));
    }
  }
}

/// The total of `Width` lanes from `First`, in the order of a warp's `combine`.
template <int Width, int First = 0, class Totals, class Op>
LANEWISE_DEVICE_INLINE auto fold_in_pairs(Totals& totals, const Op& op) {
  if constexpr (Width == 1) {
    return totals[First];
  } else {
    return op(fold_in_pairs<Width / 2, First>(totals, op),
              fold_in_pairs<Width / 2, First + Width / 2>(totals, op));
  }
}

/// Calls `use` with the width of the narrowest team that may take `size` elements, as a constant.
template <int Items, int Width = 1, class Use>
LANEWISE_DEVICE_INLINE void with_team_for(int size, const Use& use) {
  if constexpr (Width < warp_lanes) {
    if (size > Items * Width) {
      return with_team_for<Items, 2 * Width>(size, use);
    }
  }
  use(std::integral_constant<int, Width>{});
}

/// Folds a segment of up to a chunk. `may_mask` says that the input goes on for all that the team
/// can take, and that the size is hard to guess.
template <int Width, class Reader>
LANEWISE_DEVICE_INLINE void fold_by_team(const Reader& reader, std::byte* result,
                                         const std::byte* first, int size, bool may_mask) {
  per_lane<typename Reader::total, Width> totals;
  if constexpr (Reader::is_plain_sum && Width < warp_lanes) {
    may_mask ? add_side_by_side<Width>(reader, totals, first, size)
             : fold_side_by_side<Width>(reader, totals, first, size);
    reader.finish(result, fold_in_pairs<Width>(totals, reader.how));
  } else {
    fold_side_by_side<Width>(reader, totals, first, size);
    warp{}.combine(totals, Width, reader.how);
    reader.finish(result, totals[0]);
  }
}

/// Rows of up to a chunk, which all take the same team.
template <class Block, class Reader>
LANEWISE_DEVICE_INLINE void fold_short_rows(const Reader& reader, std::size_t first,
                                            std::size_t end) {
  const auto size = static_cast<int>(reader.job.starts.width);
  with_team_for<Reader::items>(size, [&](auto width) {
    const Reader own = reader;  // A copy, which no store changes.
    for (std::size_t row = first; row < end; ++row) {
      Block::expect_ahead(own.job.elements[row * size], tuning::cpu_lead_bytes);
      fold_by_team<width>(own, own.job.results[row], own.job.elements[row * size], size, false);
    }
  });
}

template <class Block, class Reader>
LANEWISE_DEVICE_INLINE void fold_stretch_on_cpu(const Reader& reader, std::size_t stretch) {
  const segment_job job = reader.job;
  const std::size_t first = job.first_segments[stretch];
  const std::size_t end = job.first_segments[stretch + 1];
  if constexpr (Reader::is_plain_sum) {
    if (job.starts.width != 0 && job.starts.width <= Reader::chunk_size) {
      fold_short_rows<Block>(reader, first, end);
      return;
    }
  }

  const std::size_t input_end = job.starts[job.starts.count];
  for (std::size_t segment = first - lesser<std::size_t>(first, 1); segment < end; ++segment) {
    const std::size_t start = job.starts[segment];
    const std::size_t size = job.starts[segment + 1] - start;
    expect_lines<Block>(job.elements[start], 2 * cpu_line_bytes, tuning::cpu_lead_bytes);
    if (segment < first || size > Reader::chunk_size) {
      fold_chunk(reader, warp{}, segment, stretch,
                 [&](auto& totals, const std::byte* chunk, int count) {
                   fold_side_by_side<warp_lanes>(reader, totals, chunk, count);
                 });
    } else if (size == 0) {
      reader.store(job.results[segment], reader.how.init);
    } else {
      with_team_for<Reader::items>(static_cast<int>(size), [&](auto width) {
        fold_by_team<width>(reader, job.results[segment], job.elements[start],
                            static_cast<int>(size), input_end - start >= Reader::items * width);
      });
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
