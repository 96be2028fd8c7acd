// A Lennard-Jones crystal melts.
// Usage: mpirun -n 4 lanewise_melt [CELLS_A_SIDE [STEPS [STEPS_BETWEEN_REPORTS]]]
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "../arguments.hpp"
#include "../on_ranks.hpp"
#include "density.hpp"

namespace {

void run(int argc, char** argv, int rank, int ranks) {
  const std::size_t side = argc > 1 ? parse_count("the number of cells a side", argv[1]) : 20;
  const std::size_t steps = argc > 2 ? parse_count("the number of steps", argv[2]) : 100;
  const std::size_t pace = argc > 3 ? parse_count("the steps between reports", argv[3]) : 20;
  if (argc > 4 || side < 4 || side > 1000) {
    throw std::invalid_argument(
        "the arguments are [CELLS_A_SIDE [STEPS [STEPS_BETWEEN_REPORTS]]], with 4 to 1000 cells");
  }
  const melt::lattice crystal{static_cast<int>(side)};
  melt::simulation atoms(crystal, rank, ranks, MPI_COMM_WORLD);
  const melt::density_grid grid(crystal, rank, ranks, MPI_COMM_WORLD);

  double seconds = 0;  // Of the steps, without the reports.
  for (std::size_t step = 0, stride = 0; stride > 0 || step == 0;
       stride = std::min(pace, steps - step), step += stride) {
    const double start = MPI_Wtime();
    atoms.advance(stride);
    seconds += MPI_Wtime() - start;

    const double temperature = atoms.temperature();
    const double pairs = atoms.potential_energy();
    const double total = pairs + atoms.kinetic_energy();
    const melt::density_field field = grid.of(atoms.positions());
    if (rank == 0) {
      std::printf("step %4zu  temperature %.7f  pairs %.7f  total %.7f  density %.4f  bits %a %a\n",
                  step, temperature, pairs, total, field.mean, total, field.deviation);
    }
  }
  if (rank == 0) {
    std::printf("%.0f atom-steps a second\n",
                static_cast<double>(crystal.atom_count() * steps) / seconds);
  }
}

}  // namespace

int main(int argc, char** argv) { run_on_ranks(argc, argv, run); }
