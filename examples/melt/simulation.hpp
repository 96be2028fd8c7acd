// One rank's atoms, and what a step does with them.
//
// The atoms are sorted by their numbers and then by cell. So no list's order depends on how the
// cube is split, and nor does any bit.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <lanewise/mpi.hpp>

#include "physics.hpp"

namespace melt {

namespace mpi = lanewise::mpi;

/// Gives `all` a rank's own points, and then their ghosts.
inline void add_ghosts(lanewise::device_array<vector3>& all,
                       lanewise::device_span<const vector3> own, const mpi::halo& halo) {
  all.resize(own.size() + halo.ghost_count(), lanewise::no_init);
  all.subspan(0, own.size()).copy_from(own);
  halo.gather(own, all.subspan(own.size(), halo.ghost_count()), lanewise::unchecked);
}

class simulation {
 public:
  /// Each rank makes a share of the atoms, wherever they lie.
  simulation(const lattice& crystal, int rank, int ranks, MPI_Comm comm)
      : box_(crystal.box()), comm_(comm), atom_count_(static_cast<double>(crystal.atom_count())) {
    const std::size_t first = crystal.atom_count() * rank / ranks;
    atoms_.resize(crystal.atom_count() * (rank + 1) / ranks - first);
    atoms_.generate(new_atom{crystal, first});
    find_forces();

    const auto velocities = atoms_.column<velocity>();
    const vector3 momentum = mpi::exact_sum(velocities, adjusted{}, comm);
    velocities.transform_from(adjusted{scaled(momentum, -1 / atom_count_)}, velocities);
    velocities.transform_from(adjusted{{}, std::sqrt(first_temperature / temperature())},
                              velocities);
  }

  /// Returns once the steps are done.
  void advance(std::size_t steps) {
    for (const std::size_t end = step_ + steps; step_ < end;) {
      const auto motion = atoms_.columns<position, velocity>();
      motion.transform_from(leap{}, motion, forces_);
      ++step_;
      find_forces();
    }
    atoms_.synchronize();
  }

  [[nodiscard]] auto positions() const { return atoms_.column<position>(); }
  [[nodiscard]] double temperature() const { return temperature_of(squared_speeds(), atom_count_); }

  // For each atom.
  [[nodiscard]] double kinetic_energy() const { return squared_speeds() / 2 / atom_count_; }
  [[nodiscard]] double potential_energy() const {
    lanewise::device_array<double> energies;
    energies.reduce_lists_from(near_, 0.0, lanewise::plus{}, pair_energy{box_, points_});
    return mpi::exact_sum(energies, comm_) / atom_count_;
  }

 private:
  enum column : std::uint8_t { id, position, velocity };

  [[nodiscard]] double squared_speeds() const {
    return mpi::exact_sum(lanewise::soa_span(atoms_.column<velocity>(), forces_.view()),
                          squared_speed{}, comm_);
  }

  void find_forces() {
    const bool needs_lists = step_ % steps_between_lists == 0;
    if (needs_lists) {
      atoms_.column<position>().transform_from(wrapped{box_}, positions());
      domain_.migrate(atoms_, positions(), lanewise::any_order);
      by_id_.sort_from(atoms_, atoms_.column<id>());
      cells_.transform_from(cell_of{box_}, by_id_.column<position>());
      atoms_.sort_from(by_id_, cells_);
      halo_ = domain_.halo(positions());
    }
    add_ghosts(points_, positions(), halo_);
    if (needs_lists) {
      near_.neighbours_from(box_, points_, atoms_.size());
    }
    forces_.reduce_lists_from(near_, vector3{}, add{}, pair_force{box_, points_});
  }

  cube box_;
  MPI_Comm comm_;
  mpi::domain<double, 3> domain_{box_, comm_};
  double atom_count_;
  std::size_t step_ = 0;
  lanewise::soa<std::uint32_t, vector3, vector3> atoms_, by_id_;
  lanewise::device_array<std::uint32_t> cells_;
  lanewise::device_array<vector3> points_, forces_;
  mpi::halo halo_;
  lanewise::ragged<std::uint32_t> near_;
};

}  // namespace melt
