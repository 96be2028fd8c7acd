// One rank's atoms, and what a step does with them.
//
// A force is summed cell by cell, and within a cell by the atoms' numbers. Neither order depends on
// how the cube is split, and so no bit does.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <lanewise/mpi.hpp>

#include "borders.hpp"

namespace melt {

namespace mpi = lanewise::mpi;

struct counting_from {
  std::size_t first;
  LANEWISE_HOST_DEVICE std::uint32_t operator()(std::size_t i) const { return first + i; }
};

struct as_it_is {
  LANEWISE_HOST_DEVICE vector3 operator()(const vector3& v) const { return v; }
};

struct sum_pairs {
  domain box;
  lanewise::device_span<const vector3> positions;  ///< Of atoms and ghosts, sorted by slot.
  lanewise::device_span<const std::uint32_t> starts;

  LANEWISE_HOST_DEVICE void operator()(const vector3& position, const cell& place, vector3& force,
                                       double& energy) const {
    pair_sums sums{position, box.length};
    for (int number = 0; number < 27; ++number) {
      const int slot = box.slot_of(around(place, number));
      for (std::uint32_t other = starts[slot]; other < starts[slot + 1]; ++other) {
        sums.take_in(positions[other]);
      }
    }
    force = sums.force;
    energy = sums.energy;
  }
};

class simulation {
 public:
  /// Each rank makes a share of the atoms, wherever they lie.
  simulation(const lattice& crystal, const domain& box, int rank, int ranks, MPI_Comm comm)
      : box_(box), comm_(comm), atom_count_(static_cast<double>(crystal.atom_count())) {
    const std::size_t first = crystal.atom_count() * rank / ranks;
    atoms_.resize(crystal.atom_count() * (rank + 1) / ranks - first);
    atoms_.column<id>().generate(counting_from{first});
    atoms_.column<position>().transform_from(crystal, atoms_.column<id>());

    const auto velocities = atoms_.column<velocity>();
    velocities.transform_from(random_velocity{}, atoms_.column<id>());
    vector3 mean{};
    add(mean, mpi::exact_sum(velocities, as_it_is{}, comm_), 1 / atom_count_);
    velocities.for_each(adjust{mean, 1});
    velocities.for_each(adjust{{}, std::sqrt(first_temperature / temperature())});

    regroup();
    find_forces();
  }

  /// Velocity Verlet.
  void step() {
    atoms_.columns<velocity, force>().for_each(advance{time_step / 2});
    atoms_.columns<position, velocity>().for_each(advance{time_step});
    travel_ += time_step * std::sqrt(mpi::transform_reduce(atoms_.column<velocity>(), 0.0,
                                                           lanewise::maximum{}, squared{}, comm_));
    if (travel_ > box_.slack()) {
      regroup();
    }
    find_forces();
    atoms_.columns<velocity, force>().for_each(advance{time_step / 2});
  }

  [[nodiscard]] double temperature() const { return temperature_of(squared_speeds(), atom_count_); }

  // For each atom.
  [[nodiscard]] double kinetic_energy() const { return squared_speeds() / 2 / atom_count_; }
  [[nodiscard]] double pair_energy() const {
    return mpi::exact_sum(atoms_.column<energy>(), comm_) / atom_count_;
  }

  [[nodiscard]] lanewise::device_span<const vector3> positions() const {
    return atoms_.column<position>();
  }

 private:
  enum column : std::uint8_t { id, position, velocity, place, force, energy };
  using table = lanewise::soa<std::uint32_t, vector3, vector3, cell, vector3, double>;

  [[nodiscard]] double squared_speeds() const {
    return mpi::exact_sum(atoms_.column<velocity>(), squared{}, comm_);
  }

  /// Hands atoms to their cells' owners, and makes the halo and the cell lists anew.
  void regroup() {
    atoms_.column<position>().for_each(wrap{box_.length});
    atoms_.column<place>().transform_from(cell_of{box_}, atoms_.column<position>());
    keys_.transform_from(owner_of{box_}, atoms_.column<place>());
    mpi::migrate(atoms_, keys_, comm_, lanewise::any_order);

    // Both sorts are stable, and so is the one of the ghosts below.
    by_id_.sort_from(atoms_, atoms_.column<id>());
    keys_.transform_from(slot_of{box_}, by_id_.column<place>());
    atoms_.sort_from(by_id_, keys_);

    const border_list borders = borders_of(box_, atoms_.column<place>());
    halo_ = mpi::halo(borders.first(), borders.second(), comm_);
    lanewise::device_array<cell> places;
    with_ghosts(places, atoms_.column<place>());
    keys_.transform_from(slot_of{box_}, places);
    by_slot_.argsort_from(keys_, box_.slot_count(), starts_);
    travel_ = 0;
  }

  void find_forces() {
    with_ghosts(nearby_, atoms_.column<position>());
    nearby_.permute(by_slot_, lanewise::unchecked);
    atoms_.columns<position, place, force, energy>().for_each(sum_pairs{box_, nearby_, starts_});
  }

  /// Gives `all` a column of the atoms, and then of their ghosts.
  template <class T>
  void with_ghosts(lanewise::device_array<T>& all, lanewise::device_span<T> own) const {
    all.copy_from(own);
    all.resize(own.size() + halo_.ghost_count(), lanewise::no_init);
    halo_.gather(own, all.subspan(own.size(), halo_.ghost_count()), lanewise::unchecked);
  }

  domain box_;
  MPI_Comm comm_;
  double atom_count_;
  table atoms_;
  double travel_ = 0;  // The furthest that an atom can have moved since `regroup`.

  table by_id_;
  mpi::halo halo_;
  lanewise::device_array<int> keys_;
  lanewise::device_array<std::uint32_t> by_slot_;
  lanewise::device_array<std::uint32_t> starts_;
  lanewise::device_array<vector3> nearby_;
};

}  // namespace melt
