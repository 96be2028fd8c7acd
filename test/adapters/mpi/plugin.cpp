#include "adapters/mpi/plugin.hpp"

#include <lanewise/lanewise.hpp>

namespace {

using numbers = lanewise::device_array<int>;

int rank_after(int distance) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return (rank + distance) % size;
}

}  // namespace

lanewise::mpi::halo* make_ring() {
  return new lanewise::mpi::halo(numbers{1}, numbers{rank_after(1)}, MPI_COMM_WORLD);
}

int pass_rank_on() {
  numbers rows{rank_after(0)};
  lanewise::mpi::migrate(rows, numbers{rank_after(1)}, MPI_COMM_WORLD);
  return rows.to_host().at(0);
}
