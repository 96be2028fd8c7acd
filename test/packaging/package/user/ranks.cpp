// Links `lanewise::mpi`, and nothing else of MPI's.
#include <lanewise/mpi.hpp>
#include <stdexcept>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  try {
    static_cast<void>(lanewise::mpi::exact_sum(lanewise::exact_accumulator(), MPI_COMM_WORLD));
  } catch (const std::invalid_argument&) {  // MPI is not running.
    return 0;
  }
  return 1;
}
