// `mpi::domain`. It finds the ranks that its points go to, and leaves the rest to `migrate` and to
// a halo.
#include <array>
#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>
#include <optional>
#include <stdexcept>

#include "core/call_frame.hpp"
#include "mpi/blocks.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"
#include "tools/scan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The rows that other ranks need, as a halo takes them.
struct border_entries {
  loan rows;
  loan ranks;
};

namespace {

template <class T>
std::uint64_t signature_of_grid(const grid_shape<T>& grid) {
  std::uint64_t signature = 0;
  for (const grid_axis<T>& axis : grid.axes) {
    for (const double number :
         {double{axis.low} + 0, double{axis.high} + 0, axis.period, double{grid.reach}}) {
      signature =
          (signature ^ signature >> 32 ^ from_bytes<std::uint64_t>(&number)) * golden_multiplier;
    }
  }
  return signature;
}

/// The cut whose blocks have the least surface, if there is any.
template <class T>
std::optional<std::array<int, 3>> best_parts(const grid_shape<T>& grid, int ranks) {
  std::optional<std::array<int, 3>> best;
  double least_surface = 0;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; ranks % x == 0 && y <= ranks / x; ++y) {
      const std::array parts{x, y, ranks / x / y};
      bool fits = x * y * parts[2] == ranks;
      double surface = 0;  // Over a block's volume, less what all cuts have.
      for (int i = 0; i < 3; ++i) {
        fits = fits && parts[i] <= grid.axes[i].cell_count;
        surface += (parts[i] - 1) / (double{grid.axes[i].high} - grid.axes[i].low);
      }
      if (fits && (!best || surface < least_surface)) {
        best = parts;
        least_surface = surface;
      }
    }
  }
  return best;
}

/// What a point that is at fault gets for a rank, or for a number of them.
constexpr std::uint32_t bad_point = UINT32_MAX;

template <class T>
struct owner_reader {
  point_reader<T> points;
  grid_shape<T> grid;
  cuda::std::array<axis_cut, 3> cuts;

  LANEWISE_DEVICE_INLINE std::uint32_t operator[](std::size_t row) const {
    const point3<T> point = points[row];
    int rank = 0;
    for (int i = 0; i < 3; ++i) {
      rank += cuts[i].parts > 1
                  ? cuts[i].part_of(grid.axes[i].cell_of(point[i])) * cuts[i].rank_step
                  : 0;
    }
    return is_finite_point(point) ? rank : bad_point;
  }
};

/// Reads how many ranks need a point.
template <class T>
struct border_counter {
  point_reader<T> points;
  grid_shape<T> grid;
  own_block own;

  LANEWISE_DEVICE_INLINE std::uint32_t operator[](std::size_t row) const {
    const point3<T> point = points[row];
    const cell_place cell = place_of(grid, point);
    std::uint32_t count = 0;
    own.for_each_neighbour(cell, [&](int /*rank*/) { ++count; });
    return is_finite_point(point) && own.holds(cell) ? count : bad_point;
  }
};

template <class T>
struct border_writer {
  border_counter<T> borders;
  std::uint64_t* rows;
  std::int32_t* ranks;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row, std::size_t next) const {
    borders.own.for_each_neighbour(place_of(borders.grid, borders.points[row]), [&](int rank) {
      rows[next] = row;
      ranks[next++] = rank;
    });
  }
};

template <class T>
border_entries list_borders(const call_frame& frame, const split_grid<T>& blocks, int rank,
                            list<const range> points) {
  const std::size_t size = points[0].size;
  const border_counter<T> borders{point_reader<T>(points), blocks.grid, {blocks, rank}};
  const loan counts = frame.borrow({size, sizeof(std::uint32_t)});
  launch_map<1>(frame.caller(), size, borders, position_writer::of(counts.elements()));
  count_survey found{};
  const count_scan scan(frame, counts.elements(), scalar_type_of<std::uint32_t>(),
                        own_block::most_neighbours, found);
  if (found.first_above < size) {
    refuse_point<T>(frame.caller().operation, points, found.first_above,
                    "lies in another rank's block; migrate first");
  }

  const auto count = static_cast<std::size_t>(found.total);
  border_entries entries{frame.borrow({count, sizeof(std::uint64_t)}),
                         frame.borrow({count, sizeof(std::int32_t)})};
  if (count > 0) {
    const loan starts = frame.borrow({size + 1, position_bytes_for(count)});
    scan.launch_offsets(starts.elements());
    launch_map<1>(frame.caller(), size, position_list::of(starts.elements()),
                  border_writer<T>{borders, entries.rows.data<std::uint64_t>(),
                                   entries.ranks.data<std::int32_t>()});
  }
  return entries;
}

}  // namespace

template <class T>
split_grid<T> split_grid<T>::of(const char* operation, const communicator& ranks,
                                const grid_shape<T>& grid) {
  work_together({operation, signature_of_grid(grid), ranks, "grid"}, [] {});
  const std::optional<std::array<int, 3>> parts = best_parts(grid, ranks.size());
  if (!parts) {
    fail<std::invalid_argument>(operation, "a grid of ", grid.axes[0].cell_count, " by ",
                                grid.axes[1].cell_count, " by ", grid.axes[2].cell_count,
                                " cells cannot be cut into blocks for ", ranks.size(), " ranks");
  }
  return {grid, *parts};
}

template <class T>
std::size_t split_grid<T>::migrate(const collective_call& together, const migrants& table,
                                   list<const range> points) const {
  const list<target> columns = table.columns;
  const char* const operation = together.operation;
  std::optional<call_frame> frame;
  loan owners;
  work_together(together, [&] {
    require_equal_sizes(operation, std::array<range, 2>{columns[0], points[0]});
    frame.emplace(operation, columns[0].where.stream, columns, points).require_can_wait();
    const std::size_t size = points[0].size;
    owners = frame->borrow({size, sizeof(std::uint32_t)});
    frame->run([&] {
      launch_map<1>(frame->caller(), size,
                    owner_reader<T>{point_reader<T>(points), grid, cuts_of(*this)},
                    position_writer::of(owners.elements()));
    });
    if (const std::size_t bad =
            first_outside(operation, {owners.elements(), false, true}, bad_point);
        bad < size) {
      refuse_point<T>(operation, points, bad);
    }
  });
  return detail::migrate(together, table, {owners.elements(), true, true});
}

template <class T>
planned_halo split_grid<T>::plan_halo(const collective_call& together,
                                      list<const range> points) const {
  std::optional<call_frame> frame;
  border_entries entries;
  work_together(together, [&] {
    frame.emplace(together.operation, points[0].where.stream, list<const target>(), points)
        .require_can_wait();
    frame->run([&] { entries = list_borders(*frame, *this, together.ranks.rank(), points); });
  });
  return detail::plan_halo(together, {entries.rows.elements(), false, true},
                           {entries.ranks.elements(), true, true}, nullptr);
}

template struct split_grid<float>;
template struct split_grid<double>;

}  // namespace detail
LANEWISE_END_NAMESPACE
