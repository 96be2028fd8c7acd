// A shared library with a lanewise of its own, which shows the program only these.
#pragma once

#include <lanewise/mpi.hpp>

extern "C" {

/// A new halo on `MPI_COMM_WORLD`, by which each rank's row 1 is a ghost on the next rank.
[[gnu::visibility("default")]] lanewise::mpi::halo* make_ring();

/// Migrates each rank's number to the next rank, and returns the one that has arrived.
[[gnu::visibility("default")]] int pass_rank_on();
}
