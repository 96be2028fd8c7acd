// A Lennard-Jones crystal melts. Usage: mpirun -n 4 lanewise_melt [LATTICE_CELLS_A_SIDE [STEPS]]
#include <cstdio>
#include <lanewise/mpi.hpp>
#include <stdexcept>

#include "../arguments.hpp"
#include "../on_ranks.hpp"
#include "density.hpp"
#include "simulation.hpp"

namespace {

void run(int argc, char** argv, int rank, int ranks) {
  const std::size_t side = argc > 1 ? parse_count("the number of cells a side", argv[1]) : 20;
  const std::size_t steps = argc > 2 ? parse_count("the number of steps", argv[2]) : 100;
  if (argc > 3 || side > 1000) {
    throw std::invalid_argument("the arguments are [CELLS_A_SIDE [STEPS]], with up to 1000 cells");
  }
  const melt::lattice crystal{static_cast<int>(side)};
  melt::cell parts{};
  MPI_Dims_create(ranks, 3, parts.data());
  const melt::domain box(crystal.length(), parts, rank);
  melt::simulation atoms(crystal, box, rank, ranks, MPI_COMM_WORLD);

  for (std::size_t step = 0;; ++step, atoms.step()) {
    if (step % 20 == 0 || step == steps) {
      const double temperature = atoms.temperature();
      const double pairs = atoms.pair_energy();
      const double total = pairs + atoms.kinetic_energy();
      const melt::density_field field = melt::density_of(atoms.positions(), box, MPI_COMM_WORLD);
      if (rank == 0) {
        std::printf(
            "step %4zu  temperature %.7f  pairs %.7f  total %.7f  density %.4f  bits %a %a\n", step,
            temperature, pairs, total, field.mean, total, field.deviation);
      }
    }
    if (step == steps) {
      return;
    }
  }
}

}  // namespace

int main(int argc, char** argv) { run_on_ranks(argc, argv, run); }
