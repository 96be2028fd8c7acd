// The frame of a program that runs under MPI.
#pragma once

#include <mpi.h>
#if !defined(LANEWISE_BACKEND_HOST)
#include <cuda_runtime_api.h>
#endif

#include <exception>

#include "print.hpp"

/// Calls `run(argc, argv, rank, ranks)`.
template <class Run>
void run_on_ranks(int argc, char** argv, Run run) {
#if !defined(LANEWISE_BACKEND_HOST)
  cudaSetDevice(0);  // A CUDA-aware MPI may need that first. `run` would meet its failure again.
#endif
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    run(argc, argv, rank, ranks);
  } catch (const std::exception& error) {
    MPI_Abort(MPI_COMM_WORLD, complain(error));  // The others may be waiting for this rank.
  }
  MPI_Finalize();
}
