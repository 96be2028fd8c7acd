// The simulation on any number of ranks. Usage: mpirun -n 3 particles_mpi [STARS [CYCLES]]
#include <lanewise/mpi.hpp>

#include "../print.hpp"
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

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    run<all_ranks>(argc, argv, rank, ranks);
  } catch (const std::exception& error) {
    MPI_Abort(MPI_COMM_WORLD, complain(error));  // The others may be waiting for this rank.
  }
  MPI_Finalize();
}
