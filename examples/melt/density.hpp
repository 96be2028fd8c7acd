// The atoms' density at the cells' centres, by a cloud-in-cell deposit in fixed point. The centres
// are shared out among the ranks as the atoms are, and have ghosts too.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <lanewise/mpi.hpp>

#include "simulation.hpp"

namespace melt {

/// The centres of the cells from number `first` on.
struct cell_centre {
  std::size_t side;
  double width;
  std::size_t first;

  LANEWISE_HOST_DEVICE vector3 operator()(std::size_t i) const {
    vector3 centre{};
    for (std::size_t axis = 0, cell = first + i; axis < 3; ++axis, cell /= side) {
      centre[axis] = (static_cast<double>(cell % side) + 0.5) * width;
    }
    return centre;
  }
};

struct deposit {
  cube box;
  double width;
  lanewise::device_span<const std::uint32_t> cells;  ///< That this rank knows, ascending.
  lanewise::device_span<const std::uint32_t> slots;  ///< Of those.
  lanewise::fixed_point_span<double> sums;

  LANEWISE_HOST_DEVICE void operator()(const vector3& position) const {
    for (int corner = 0; corner < 8; ++corner) {
      vector3 centre{};
      double share = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double x = position[axis] / width - 0.5;
        const double place = std::floor(x) + (corner >> axis & 1);
        centre[axis] = (place + 0.5) * width;
        share *= 1 - std::abs(x - place);
      }
      // Between two lists an atom moves less than half a cell, so this is one of them.
      const std::uint32_t* const found = thrust::lower_bound(
          thrust::seq, cells.data(), cells.data() + cells.size() - 1, box.cell_of(centre));
      sums.add(slots[found - cells.data()], share);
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

class density_grid {
 public:
  density_grid(const lattice& crystal, int rank, int ranks, MPI_Comm comm)
      : box_(crystal.box()), comm_(comm) {
    const std::size_t count = box_.cell_count();
    const auto side = static_cast<std::size_t>(std::lround(std::cbrt(count)));
    width_ = crystal.length() / static_cast<double>(side);

    const std::size_t first = count * rank / ranks;
    lanewise::device_array<vector3> own(count * (rank + 1) / ranks - first);
    own.generate(cell_centre{side, width_, first});
    const mpi::domain domain(box_, comm);
    domain.migrate(own, own);
    halo_ = domain.halo(own);

    lanewise::device_array<vector3> centres;
    add_ghosts(centres, own, halo_);
    cells_.transform_from(cell_of{box_}, centres);
    slots_.argsort_from(cells_);
    cells_.permute(slots_);
  }

  [[nodiscard]] density_field of(lanewise::device_span<const vector3> positions) const {
    lanewise::fixed_point_array<double> sums(cells_.size(), 1);
    positions.for_each(deposit{box_, width_, cells_, slots_, sums.view()});
    const auto own = sums.subspan(0, cells_.size() - halo_.ghost_count());
    halo_.add_back(sums.subspan(own.size(), halo_.ghost_count()), own);

    lanewise::device_array<double> atoms;
    own.copy_to(atoms);
    const auto [sum, squares] =
        mpi::exact_sum(atoms, first_two_powers{1 / (width_ * width_ * width_)}, comm_);
    const auto count = static_cast<double>(box_.cell_count());
    return {sum / count, std::sqrt(std::fmax(squares / count - sum * sum / count / count, 0))};
  }

 private:
  cube box_;
  MPI_Comm comm_;
  double width_;
  mpi::halo halo_;
  lanewise::device_array<std::uint32_t> cells_;
  lanewise::device_array<std::uint32_t> slots_;
};

}  // namespace melt
