// Uses a plug-in's halo, and unloads the plug-in before MPI ends. It is compiled with the standard
// library's debug containers, whose layout is not the one that lanewise was built with.
#include <dlfcn.h>

#include <lanewise/lanewise.hpp>
#include <memory>

#include "adapters/mpi/plugin.hpp"

namespace {

bool fills_a_ghost(const lanewise::mpi::halo& ring, int rank, int previous) {
  const lanewise::device_array<int> rows{0, 100 + rank};
  lanewise::device_array<int> ghosts(1);
  ring.gather(rows, ghosts);
  return ghosts.to_host().at(0) == 100 + previous;
}

bool works_with(void* plugin) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int previous = (rank + size - 1) % size;

  const std::unique_ptr<lanewise::mpi::halo> theirs(
      reinterpret_cast<decltype(&make_ring)>(dlsym(plugin, "make_ring"))());
  const bool theirs_works = fills_a_ghost(*theirs, rank, previous);
  const lanewise::mpi::halo own(lanewise::device_array<int>{1},
                                lanewise::device_array<int>{(rank + 1) % size}, MPI_COMM_WORLD);
  const bool own_works = fills_a_ghost(own, rank, previous);
  const int arrived = reinterpret_cast<decltype(&pass_rank_on)>(dlsym(plugin, "pass_rank_on"))();
  return theirs_works && own_works && arrived == previous;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  MPI_Init(&argc, &argv);
  void* const plugin = dlopen(argv[1], RTLD_NOW);
  const bool works = plugin != nullptr && works_with(plugin) && dlclose(plugin) == 0;
  MPI_Finalize();
  return works ? 0 : 1;
}
