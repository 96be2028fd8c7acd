// One process's stars, and what a step does with them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/lanewise.hpp>

#include "physics.hpp"

namespace particles {

/// The steps from one sort and snapshot to the next.
inline constexpr int steps_per_cycle = 20;

struct born_after {
  std::uint32_t first_id;

  LANEWISE_HOST_DEVICE star operator()(std::size_t i) const {
    return born(first_id + static_cast<std::uint32_t>(i));
  }
};

/// The reductions of a program that has all the stars. mpi.cu has the twin for many ranks.
struct one_process {
  template <class Rows>
  static pace fastest_pace(const Rows& rows) {
    return rows.transform_reduce(pace{}, fastest{}, pace_of{});
  }

  template <class Rows>
  static double energy(const Rows& rows) {
    return rows.exact_sum(energy_of{});
  }
};

template <class World>
class simulation {
 public:
  simulation(std::uint32_t first_id, std::size_t count) : snapshot_(count, lanewise::no_init) {
    snapshot_.generate(born_after{first_id});
    stars_.deinterleave_from(snapshot_);
    measure();
  }

  void run_cycle() {
    for (int i = 0; i < steps_per_cycle; ++i) {
      step();
    }
    sort_by_cell();
    snapshot_.interleave_from(stars_);
  }

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] double energy() const { return energy_; }

  /// The stars as records, ready for a file, as of the last cycle's end.
  [[nodiscard]] lanewise::device_span<const star> snapshot() const { return snapshot_; }

 private:
  enum column : std::uint8_t { position, velocity, mass, id };
  using table = lanewise::soa<vector3, vector3, float, std::uint32_t>;

  void step() {
    const auto motion = stars_.columns<position, velocity>();
    const double time_step = World::fastest_pace(motion).time_step();
    motion.for_each(leapfrog{time_step});
    time_ += time_step;
    measure();
  }

  /// The sum is exact, so neither the sort nor the split between ranks changes a bit of it.
  void measure() { energy_ = World::energy(stars_.columns<position, velocity, mass>()); }

  void sort_by_cell() {
    cells_.transform_from(cell_of{}, stars_.column<position>());
    sorted_.sort_from(stars_, cells_);
    stars_.swap(sorted_);
  }

  table stars_;
  table sorted_;
  lanewise::device_array<star> snapshot_;
  lanewise::device_array<std::uint16_t> cells_;
  double time_ = 0;
  double energy_ = 0;
};

}  // namespace particles
