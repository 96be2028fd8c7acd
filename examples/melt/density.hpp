// The atoms' density at the cells' centres, by a cloud-in-cell deposit in fixed point.
#pragma once

#include <cmath>
#include <lanewise/mpi.hpp>

#include "borders.hpp"

namespace melt {

struct deposit {
  domain box;
  lanewise::fixed_point_span<double> slots;

  LANEWISE_HOST_DEVICE void operator()(const vector3& position) const {
    for (int corner = 0; corner < 8; ++corner) {
      cell place{};
      double share = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double x = position[axis] / box.cell_width() - 0.5;
        place[axis] = static_cast<int>(std::floor(x)) + (corner >> axis & 1);
        share *= 1 - std::abs(x - place[axis]);
      }
      slots.add(box.slot_of(place), share);
    }
  }
};

struct first_two_powers {
  double scale;

  LANEWISE_HOST_DEVICE cuda::std::array<double, 2> operator()(double atoms) const {
    return {atoms * scale, atoms * scale * atoms * scale};
  }
};

struct density_field {
  double mean;
  double deviation;
};

inline density_field density_of(lanewise::device_span<const vector3> positions, const domain& box,
                                MPI_Comm comm) {
  lanewise::device_array<cell> cells(box.own_cell_count(), lanewise::no_init);
  lanewise::device_array<int> own_slots;
  cells.generate(own_cell{box});
  own_slots.transform_from(slot_of{box}, cells);

  // A first halo tells each rank which cells its ghosts are, and the second has them in their
  // slots.
  const border_list borders = borders_of(box, cells);
  lanewise::device_array<cell> ghost_cells;
  lanewise::device_array<int> ghost_slots;
  lanewise::device_array<int> border_slots;
  lanewise::mpi::halo(borders.first(), borders.second(), comm).gather(cells, ghost_cells);
  ghost_slots.transform_from(slot_of{box}, ghost_cells);
  border_slots.gather_from(own_slots, borders.first());
  const lanewise::mpi::halo halo(border_slots, borders.second(), ghost_slots, comm);

  lanewise::fixed_point_array<double> grid(box.slot_count(), 1);
  positions.for_each(deposit{box, grid.view()});
  halo.add_back(grid, grid);

  lanewise::device_array<double> all;
  lanewise::device_array<double> own;
  grid.copy_to(all);
  own.gather_from(all, own_slots);
  const double width = box.cell_width();
  const auto [sum, squares] =
      lanewise::mpi::exact_sum(own, first_two_powers{1 / (width * width * width)}, comm);
  const double count = std::pow(box.side, 3);
  return {sum / count, std::sqrt(std::fmax(squares / count - sum * sum / count / count, 0))};
}

}  // namespace melt
