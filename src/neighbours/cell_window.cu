// A block finds the bounds of one run of the points, of which neighbouring lanes read neighbouring
// ones. The block that ends last joins the runs' bounds.
#include <cuda/cmath>
#include <lanewise/detail/tile/stage.hpp>

#include "core/host_result.hpp"
#include "neighbours/cell_window.hpp"
#include "neighbours/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct cell_bounds {
  cell_place first{INT64_MAX, INT64_MAX, INT64_MAX};
  cell_place last{0, 0, 0};
  std::size_t first_not_finite = SIZE_MAX;

  [[nodiscard]] LANEWISE_DEVICE_INLINE cell_bounds with(cell_bounds other) const {
    for (int axis = 0; axis < 3; ++axis) {
      other.first[axis] = lesser(first[axis], other.first[axis]);
      other.last[axis] = last[axis] > other.last[axis] ? last[axis] : other.last[axis];
    }
    other.first_not_finite = lesser(first_not_finite, other.first_not_finite);
    return other;
  }
};

template <class T>
struct cell_bounds_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {};

  grid_shape<T> grid;
  point_reader<T> points;
  std::size_t size;
  std::size_t run_size;
  cell_bounds* of_runs;
  unsigned* arrivals;
  cell_bounds* result;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& /*unused*/) const {
    const std::size_t first = block.index() * run_size;
    per_lane<cell_bounds, lanes> bounds;
    join(block, bounds, lesser(size - first, run_size), [&](std::size_t i) {
      const point3<T> point = points[first + i];
      const cell_place cell = place_of(grid, point);
      return cell_bounds{cell, cell, is_finite_point(point) ? SIZE_MAX : first + i};
    });
    block.once([&] { of_runs[block.index()] = bounds[0]; });
    if (block.arrives_last(arrivals)) {
      join(block, bounds, block.count(), [&](std::size_t run) { return of_runs[run]; });
      block.once([&] { *result = bounds[0]; });
    }
  }

 private:
  /// Leaves the bounds of all `read(i)` with lane 0.
  template <class Read>
  static LANEWISE_DEVICE_INLINE void join(const move_block& block,
                                          per_lane<cell_bounds, lanes>& bounds, std::size_t count,
                                          Read read) {
    block.each_lane(lanes, [&](int lane) { bounds[lane] = {}; });
    for (std::size_t done = 0; done < count; done += lanes) {
      block.each_lane(static_cast<int>(lesser<std::size_t>(count - done, lanes)),
                      [&](int lane) { bounds[lane] = bounds[lane].with(read(done + lane)); });
    }
    block.combine(bounds, lanes, [](const auto& a, const auto& b) { return a.with(b); });
  }
};

}  // namespace

template <class T>
cell_window cell_window::of(const call_frame& frame, const grid_shape<T>& grid,
                            list<const range> points) {
  const std::size_t size = points[0].size;
  const auto run_size =
      round_up<std::size_t>(cuda::ceil_div(size, tuning::bounds_blocks), tuning::move_lanes);
  const std::size_t run_count = cuda::ceil_div(size, run_size);
  const loan of_runs = frame.borrow({run_count, sizeof(cell_bounds)});
  host_result result(frame.caller(), sizeof(cell_bounds));
  launch(frame.caller(),
         cell_bounds_kernel<T>{grid, point_reader<T>(points), size, run_size,
                               of_runs.data<cell_bounds>(), of_runs.counters(),
                               reinterpret_cast<cell_bounds*>(result.data())},
         run_count);
  cell_bounds found;
  result.read(&found, sizeof(std::int64_t));
  if (found.first_not_finite < size) {
    refuse_point<T>(frame.caller().operation, points, found.first_not_finite);
  }

  cell_window window{found.first, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t extent = window.extent[axis] = found.last[axis] - found.first[axis] + 1;
    window.wraps[axis] =
        grid.axes[axis].is_periodic && extent == grid.axes[axis].cell_count && extent > 2;
  }
  return window;
}

template cell_window cell_window::of(const call_frame&, const grid_shape<float>&,
                                     list<const range>);
template cell_window cell_window::of(const call_frame&, const grid_shape<double>&,
                                     list<const range>);

}  // namespace detail
LANEWISE_END_NAMESPACE
