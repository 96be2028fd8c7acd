// The frame of `reduce_segments_from` and `reduce_rows_from`, and the launch that shares out their
// work.
#include <algorithm>
#include <iomanip>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/tile/search.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Counts the segments that begin before a stretch.
struct stretch_search {
  segment_job job;
  std::size_t chunk_size;

  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t stretch) const {
    const std::size_t place = stretch * chunk_size;
    if (job.starts.width != 0) {
      return lesser(cuda::ceil_div(place, job.starts.width + job.segment_weight), job.starts.count);
    }
    return partition_point(job.starts.count,
                           [&](std::size_t segment) { return job.place_of(segment) < place; });
  }
};

/// There are at least half as many stretches as slots, so each also zeroes two counters.
struct stretch_writer {
  std::size_t* first_segments;
  unsigned* arrivals;
  std::size_t slot_count;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t stretch, std::size_t first_segment) const {
    first_segments[stretch] = first_segment;
    if (2 * stretch < slot_count) {
      arrivals[2 * stretch] = arrivals[2 * stretch + 1] = 0;
    }
  }
};

/// One column's job, and its scratch.
class column_plan {
 public:
  column_plan(const range& results, const range& source, const segment_starts& starts)
      : chunk_size_(chunk_size_for(source.element_bytes, results.element_bytes)),
        slot_count_(starts.width == 0 || starts.width > chunk_size_ ? source.size / chunk_size_ * 2
                                                                    : 0),
        partial_bytes_(
            round_up(slot_count_ * std::max(results.element_bytes, sizeof(std::uint64_t)),
                     sizeof(std::size_t))),
        job_{
            source.elements(), starts, results.elements<std::byte>(),
            cuda::ceil_div(source.size + starts.count * segment_job::segment_weight, chunk_size_)} {
  }

  [[nodiscard]] std::size_t scratch_bytes() const {
    return partial_bytes_ + (job_.stretch_count + 1) * sizeof(std::size_t) +
           slot_count_ * sizeof(unsigned);
  }

  /// Launches what fills the scratch.
  [[nodiscard]] segment_job prepare(const call& caller, std::byte* memory) const {
    auto* const first_segments = reinterpret_cast<std::size_t*>(memory + partial_bytes_);
    segment_job job = job_;
    job.first_segments = first_segments;
    job.partials = memory;
    job.arrivals = reinterpret_cast<unsigned*>(first_segments + job.stretch_count + 1);
    launch_map<1>(caller, job.stretch_count + 1, stretch_search{job, chunk_size_},
                  stretch_writer{first_segments, job.arrivals, slot_count_});
    return job;
  }

 private:
  std::size_t chunk_size_;
  std::size_t slot_count_;
  std::size_t partial_bytes_;
  segment_job job_;
};

void reduce_each(const char* operation, list<target> targets, list<const range> sources,
                 list<const range> inputs, const segment_starts& starts, segment_launcher launch) {
  const auto launch_all = [&](const call_frame& frame, list<const range> written) {
    std::size_t bytes = 0;  // The columns take turns, but none may run out once one is written.
    for (std::size_t i = 0; i < written.size(); ++i) {
      bytes = std::max(bytes, column_plan(written[i], sources[i], starts).scratch_bytes());
    }
    const loan room = frame.borrow(bytes);
    for (std::size_t i = 0; i < written.size(); ++i) {
      launch(frame.caller(), i,
             column_plan(written[i], sources[i], starts).prepare(frame.caller(), room.data()));
    }
  };
  write_targets(operation, targets[0].where.stream, targets, starts.count, inputs, overlap::none,
                launch_all);
}

}  // namespace

void refuse_init(const char* operation, long double init, std::size_t total_bytes) {
  fail<std::invalid_argument>(operation, "the init ", std::fixed, std::setprecision(0), init,
                              " does not fit the target's integers of ", 8 * total_bytes, " bits");
}

void reduce_segments(list<target> targets, list<const range> sources, const positions& offsets,
                     segment_launcher launch) {
  constexpr const char* operation = "reduce_segments_from";
  column_list inputs(sources);
  inputs.push_back(offsets);
  require_offsets(operation, targets, inputs, offsets, sources[0].size);
  const std::size_t count = std::max<std::size_t>(offsets.size, 1) - 1;
  reduce_each(operation, targets, sources, inputs, {position_list::of(offsets), 0, count}, launch);
}

void reduce_rows(list<target> targets, list<const range> sources, std::size_t width,
                 segment_launcher launch) {
  constexpr const char* operation = "reduce_rows_from";
  require_whole_rows(operation, sources[0].size, width);
  reduce_each(operation, targets, sources, sources, {{}, width, sources[0].size / width}, launch);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
