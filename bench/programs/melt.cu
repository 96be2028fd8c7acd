// A step of the melt of examples/ on one rank, with its share of the new lists.
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>

#include "melt/simulation.hpp"
#include "support/gpu.hpp"

namespace bench {
namespace {

constexpr int melt_steps = 100;

void start_mpi() {
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0) {
    MPI_Init(nullptr, nullptr);
    std::atexit([] { MPI_Finalize(); });
  }
}

trial melt_trial(const melt::lattice& crystal) {
  start_mpi();
  const auto atoms = std::make_shared<melt::simulation>(crystal, 0, 1, MPI_COMM_SELF);
  const checker check = [=](const std::function<void()>& run) {
    run();
    return std::abs(atoms->potential_energy() + atoms->kinetic_energy() + 4.622) < 0.003;
  };
  // A step reads an atom's list and its motion, and writes its motion and its force.
  return {crystal.atom_count() * (75 * sizeof(std::uint32_t) + 5 * sizeof(melt::vector3)),
          {"lanewise", [=] { atoms->advance(melt_steps); }, check},
          {},
          9};
}

}  // namespace

void add_melt_cases() {
  for (const int side : {20, 40, 80}) {
    const melt::lattice crystal{side};
    add_case(
        "melt/" + std::to_string(crystal.atom_count()),
        [](const std::function<void()>& run) { return wall_time(run) / melt_steps; },
        [=] { return melt_trial(crystal); });
  }
}

}  // namespace bench
