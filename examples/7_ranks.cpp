// Between MPI ranks. It prints the same on any number of them.
#include <iostream>
#include <lanewise/mpi.hpp>

#include "on_ranks.hpp"

namespace {

void run(int /*argc*/, char** /*argv*/, int rank, int ranks) {
  using lanewise::device_array;

  // Rank 0 starts with every row, and the second column names the rank that is to have it.
  lanewise::soa<double, int> rows;
  if (rank == 0) {
    rows.append(
        lanewise::soa<double, int>({1e100, 0.5, -1e100, 2}, {0, 1 % ranks, 2 % ranks, 3 % ranks}));
  }
  lanewise::mpi::migrate(rows, rows.second(), MPI_COMM_WORLD);

  // An exact sum does not depend on how the rows are split.
  const double total = lanewise::mpi::exact_sum(rows.first(), MPI_COMM_WORLD);

  // A halo is a plan of which rows are wanted where. Here rank 0 wants a ghost of every row.
  device_array<int> all_rows;
  all_rows.indices_from(device_array<bool>(rows.size(), true));
  const lanewise::mpi::halo to_first(all_rows, device_array<int>(rows.size()), MPI_COMM_WORLD);
  device_array<double> ghosts;
  to_first.gather(rows.first(), ghosts);

  if (rank == 0) {
    std::cout << "total " << total << ", and " << ghosts.size() << " ghosts with "
              << ghosts.exact_sum() << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) { run_on_ranks(argc, argv, run); }
