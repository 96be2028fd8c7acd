// The simulation on any number of ranks. Usage: mpirun -n 3 particles_mpi [STARS [CYCLES]]
#include <lanewise/mpi.hpp>

#include "../on_ranks.hpp"
#include "run.hpp"

namespace {

using namespace particles;

struct all_ranks {
  template <class Rows>
  static pace fastest_pace(const Rows& rows) {
    return lanewise::mpi::transform_reduce(rows, pace{}, fastest{}, pace_of{}, MPI_COMM_WORLD);
  }

  template <class Rows>
  static double energy(const Rows& rows) {
    return lanewise::mpi::exact_sum(rows, energy_of{}, MPI_COMM_WORLD);
  }
};

}  // namespace

int main(int argc, char** argv) { run_on_ranks(argc, argv, run<all_ranks>); }
