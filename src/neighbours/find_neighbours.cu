// `neighbours_from`. One launch counts each point's neighbours, and a second lists them.
//
// A lane takes a point, and neighbouring lanes take neighbouring ones in the order of the cells. So
// a warp reads the same few candidates at a time, whatever the order of the user's rows. A lane
// tests up to 32 into a mask with no branch, and then goes through the bits.
#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <lanewise/detail/abi/neighbours.hpp>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "movement/launchers.hpp"
#include "neighbours/binned_points.hpp"
#include "neighbours/word_writer.hpp"
#include "ragged/list_sizing.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// No product is fused into a sum, so both back ends list the same pairs.
template <class T>
LANEWISE_DEVICE_INLINE T squared_length(const point3<T>& v) {
  return settled(v[0] * v[0]) + settled(v[1] * v[1]) + settled(v[2] * v[2]);
}

template <class T>
class neighbour_search {
 public:
  neighbour_search(const grid_shape<T>& grid, const binned_points<T>& binned)
      : grid_(grid), binned_(binned), reach_squared_(grid.reach * grid.reach) {
    const T half =
        std::min({grid.axes[0].half_period, grid.axes[1].half_period, grid.axes[2].half_period});
    image_squared_ = half * half;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE const position_list& rows() const { return binned_.rows; }

  /// Calls `visit(first, near)` for the candidates of the binned point `own`, in the order of its
  /// list. Bit `i` of `near` says whether the point `first + i` is a neighbour.
  template <class Visit>
  LANEWISE_DEVICE_INLINE void for_each_batch(std::size_t own, Visit visit) const {
    const point3<T> point = binned_.points[own].at;
    const cell_place cell = binned_.window.within(place_of(grid_, point));
    binned_.window.for_each_run_around(cell, [&](std::uint64_t first_cell, std::uint64_t end_cell) {
      const std::size_t end = binned_.start_of(end_cell);
      LANEWISE_NO_UNROLL
      for (std::size_t first = binned_.start_of(first_cell); first < end; first += batch_size) {
        const auto count = static_cast<int>(lesser(end - first, batch_size));
        const std::uint32_t itself = own - first < batch_size ? 1U << (own - first) : 0;
        visit(first, near_among(point, binned_.points + first, count) & ~itself);
      }
    });
  }

 private:
  static constexpr std::size_t batch_size = 32;

  LANEWISE_DEVICE_INLINE std::uint32_t near_among(const point3<T>& point,
                                                  const binned_point<T>* candidates,
                                                  int count) const {
    std::uint32_t near = 0;
    std::uint32_t remote = 0;  // So far away that an image may be nearer.
    LANEWISE_NO_UNROLL
    for (int done = 0; done < count; done += tuning::candidates_at_once) {
      std::uint32_t some_near = 0;
      std::uint32_t some_remote = 0;
      LANEWISE_UNROLL
      for (int i = 0; i < tuning::candidates_at_once; ++i) {
        const binned_point<T> other = candidates[done + i];
        const T squared = squared_length<T>(
            {point[0] - other.at[0], point[1] - other.at[1], point[2] - other.at[2]});
        some_near |= squared < reach_squared_ ? 1U << i : 0;
        some_remote |= squared >= image_squared_ ? 1U << i : 0;
      }
      near |= some_near << done;
      remote |= some_remote << done;
    }
    const std::uint32_t present = ~0U >> (batch_size - count);
    LANEWISE_NO_UNROLL
    for (remote &= present; remote != 0; remote &= remote - 1) {
      const int i = cuda::std::countr_zero(remote);
      near |=
          squared_length(grid_.separation(point, candidates[i].at)) < reach_squared_ ? 1U << i : 0;
    }
    return near & present;
  }

  grid_shape<T> grid_;
  binned_points<T> binned_;
  T reach_squared_;
  T image_squared_;
};

struct count_neighbours {
  position_writer write_length;

  template <class Search>
  LANEWISE_DEVICE_INLINE void operator()(const Search& search, std::size_t own,
                                         std::size_t row) const {
    std::size_t length = 0;
    search.for_each_batch(own, [&](std::size_t /*first*/, std::uint32_t near) {
      length += cuda::std::popcount(near);
    });
    write_length(row, length);
  }
};

struct list_neighbours {
  const std::int64_t* offsets;
  position_writer write_entry;

  template <class Search>
  LANEWISE_DEVICE_INLINE void operator()(const Search& search, std::size_t own,
                                         std::size_t row) const {
    write_entry.visit([&](auto* entries) {
      using entry = std::remove_pointer_t<decltype(entries)>;
      word_writer<entry> writer(entries + offsets[row]);
      search.for_each_batch(own, [&](std::size_t first, std::uint32_t near) {
        search.rows().visit([&](const auto* rows) {
          LANEWISE_NO_UNROLL
          for (rows += first; near != 0; near &= near - 1) {
            writer.add(static_cast<entry>(rows[cuda::std::countr_zero(near)]));
          }
        });
      });
      writer.finish();
    });
  }
};

template <class T, class Job>
struct neighbour_kernel {
  static constexpr int lanes = tuning::search_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  neighbour_search<T> search;
  std::size_t list_count;  // The later rows are ghosts.
  Job job;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    const std::size_t first = std::size_t{team.index()} * lanes;
    const auto count = static_cast<int>(lesser<std::size_t>(search.rows().size - first, lanes));
    team.each_lane(count, [&](int lane) {
      if (const std::size_t row = search.rows()[first + lane]; row < list_count) {
        job(search, first + lane, row);
      }
    });
  }
};

}  // namespace

template <class T>
void find_neighbours(const list_target& lists, bool has_signed_rows, list<const void* const> blanks,
                     const grid_shape<T>& grid, list<const range> points, std::size_t count) {
  constexpr const char* operation = "neighbours_from";
  const std::size_t size = points[0].size;
  if (count > size) {
    fail<std::invalid_argument>(operation, "the count ", count, " is above the number of points, ",
                                size);
  }
  require_can_count(operation, {lists.columns[1], has_signed_rows}, size);

  write_lists(operation, lists, points, [&](const call_frame& frame) {
    std::optional<point_bins<T>> bins;
    if (size > 0) {
      bins.emplace(frame, grid, points);
    }
    const auto launch_search = [&](auto job) {
      if (bins) {
        launch(frame.caller(), neighbour_kernel<T, decltype(job)>{{grid, bins->view()}, count, job},
               cuda::ceil_div(size, tuning::search_lanes));
      }
    };

    const loan lengths = frame.borrow({count, position_bytes_for(size)});
    launch_search(count_neighbours{position_writer::of(lengths.elements())});
    list_sizing sizing(frame, lists, lengths.elements());
    const range& offsets = sizing.launch_offsets();
    if (sizing.entry_count() > 0) {
      const column_list entries = sizing.entries();
      launch_search(list_neighbours{reinterpret_cast<const std::int64_t*>(offsets.data),
                                    position_writer::of(entries[0])});
      launch_fill(frame.caller(), {entries.data() + 1, entries.size() - 1},
                  {blanks.data() + 1, blanks.size() - 1});
    }
    sizing.commit();
  });
}

template void find_neighbours(const list_target&, bool, list<const void* const>,
                              const grid_shape<float>&, list<const range>, std::size_t);
template void find_neighbours(const list_target&, bool, list<const void* const>,
                              const grid_shape<double>&, list<const range>, std::size_t);

}  // namespace detail
LANEWISE_END_NAMESPACE
